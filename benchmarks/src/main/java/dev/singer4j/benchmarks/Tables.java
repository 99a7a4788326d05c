package dev.singer4j.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.singer4j.protocol.Json;
import dev.singer4j.schema.Kind;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import java.util.zip.GZIPOutputStream;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The generated records as files with a header. */
final class Tables {
    static final int SMALL_FILE_ROWS = 10;

    private static final DateTimeFormatter CONTINENTAL =
            DateTimeFormatter.ofPattern("dd.MM.yyyy HH:mm:ss").withZone(ZoneOffset.UTC);

    private Tables() {}

    static Path flat(Path folder, int records) throws IOException {
        return csv(folder.resolve("flat-" + records + ".csv"), ",", 1, records, Workload::flat);
    }

    /** With semicolons, decimal commas, and the day before the month. */
    static Path continental(Path folder, int records) throws IOException {
        return csv(folder.resolve("continental-" + records + ".csv"), ";", 1, records, (id, random) -> {
            ObjectNode record = Workload.flat(id, random);
            return record.put("amount", record.path("amount").asString().replace('.', ','))
                    .put(
                            "created_at",
                            CONTINENTAL.format(
                                    Instant.parse(record.path("created_at").asString())));
        });
    }

    static Path gzipped(Path file) throws IOException {
        return Workload.generate(file.resolveSibling(file.getFileName() + ".gz"), out -> {
            try (OutputStream zipped = new GZIPOutputStream(out)) {
                Files.copy(file, zipped);
            }
        });
    }

    static Path largeText(Path folder, int records) throws IOException {
        return csv(
                folder.resolve("large-text-" + records + ".csv"),
                ",",
                1,
                Workload.LARGE_TEXT.count(records),
                Workload.LARGE_TEXT::record);
    }

    static Path jsonLines(Path folder, int records) throws IOException {
        return Workload.generate(folder.resolve("flat-" + records + ".jsonl"), out -> {
            SplittableRandom random = new SplittableRandom(1);
            for (int id = 1; id <= records; id++) {
                out.write((Json.text(Workload.flat(id, random)) + "\n").getBytes(UTF_8));
            }
        });
    }

    static Path wide(Path folder, int records) throws IOException {
        return csv(
                folder.resolve("wide-" + records + ".csv"),
                ",",
                1,
                records,
                (id, random) -> Workload.wide(id, 500, random));
    }

    static Path smallFiles(Path folder, int files) throws IOException {
        Path parts = Files.createDirectories(folder.resolve("small-" + files));
        for (int file = 0; file < files; file++) {
            csv(
                    parts.resolve("part" + file + ".csv"),
                    ",",
                    1 + file * SMALL_FILE_ROWS,
                    SMALL_FILE_ROWS,
                    Workload::flat);
        }
        return parts;
    }

    private static Path csv(
            Path file,
            String delimiter,
            int firstId,
            int count,
            BiFunction<Integer, SplittableRandom, ObjectNode> records)
            throws IOException {
        return Workload.generate(file, out -> {
            SplittableRandom random = new SplittableRandom(firstId);
            for (int id = firstId; id < firstId + count; id++) {
                ObjectNode record = records.apply(id, random);
                String header = id == firstId ? String.join(delimiter, record.propertyNames()) + "\n" : "";
                String line = record.valueStream()
                        .map(value -> cell(value.asString(), delimiter))
                        .collect(joining(delimiter, header, "\n"));
                out.write(line.getBytes(UTF_8));
            }
        });
    }

    private static String cell(String text, String delimiter) {
        return text.contains(delimiter) || text.contains("\"") ? '"' + text.replace("\"", "\"\"") + '"' : text;
    }

    static Path workbook(Path folder, int records) throws IOException {
        return Workload.generate(folder.resolve("flat-" + records + ".xlsx"), out -> {
            try (Workbook workbook = new Workbook(out, "benchmarks", "1.0")) {
                Worksheet sheet = workbook.newWorksheet("events");
                SplittableRandom random = new SplittableRandom(1);
                for (int id = 1; id <= records; id++) {
                    int column = 0;
                    for (Map.Entry<String, JsonNode> field :
                            Workload.flat(id, random).properties()) {
                        sheet.value(0, column, field.getKey());
                        put(sheet, id, column++, field.getValue());
                    }
                }
            }
        });
    }

    private static void put(Worksheet sheet, int row, int column, JsonNode value) {
        if (value.isNumber()) {
            sheet.value(row, column, value.numberValue());
        } else if (Kind.of(value) == Kind.DATE_TIME) {
            sheet.value(row, column, LocalDateTime.ofInstant(Instant.parse(value.asString()), ZoneOffset.UTC));
            sheet.style(row, column).format("yyyy-mm-dd hh:mm:ss").set();
        } else {
            sheet.value(row, column, value.asString());
        }
    }
}
