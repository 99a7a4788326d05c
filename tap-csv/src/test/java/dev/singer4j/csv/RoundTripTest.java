package dev.singer4j.csv;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.singer4j.protocol.Json;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.BooleanNode;
import tools.jackson.databind.node.DecimalNode;
import tools.jackson.databind.node.IntNode;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** Random tables, written in random dialects, come back as they were. */
class RoundTripTest extends CsvTest {
    private static final List<String> WORDS = List.of(
            "bolt", "a,b", "a;b", "x|y", "tab\there", "say \"hi\"", "two\nlines", "crème 東京", "007", "NA", " padded ");

    private record Cell(JsonNode value, String text) {}

    private static Cell cell(int kind, boolean telling, boolean continental, Random random) {
        if (!telling && random.nextInt(6) == 0) {
            return new Cell(NullNode.getInstance(), "");
        }
        switch (kind) {
            case 0 -> {
                int number = random.nextInt(-1_000_000, 1_000_000);
                return new Cell(IntNode.valueOf(number), String.valueOf(number));
            }
            case 1 -> {
                BigDecimal number = BigDecimal.valueOf(random.nextLong(-1_000_000_000, 1_000_000_000), 2);
                return new Cell(
                        DecimalNode.valueOf(number),
                        String.format(
                                continental ? Locale.GERMANY : Locale.US,
                                random.nextBoolean() ? "%,.2f" : "%.2f",
                                number));
            }
            case 2 -> {
                LocalDate date = LocalDate.of(
                        random.nextInt(1950, 2050), random.nextInt(1, 13), random.nextInt(telling ? 13 : 1, 29));
                return new Cell(
                        StringNode.valueOf(date.toString()),
                        DateTimeFormatter.ofPattern(continental ? "dd.MM.yyyy" : "M/d/yyyy")
                                .format(date));
            }
            case 3 -> {
                boolean flag = random.nextBoolean();
                return new Cell(BooleanNode.valueOf(flag), String.valueOf(flag).toUpperCase(Locale.ROOT));
            }
            default -> {
                String word = WORDS.get(telling ? 0 : random.nextInt(WORDS.size()));
                return new Cell(StringNode.valueOf(word), word);
            }
        }
    }

    @Test
    void randomTablesInRandomDialects() {
        for (int seed = 0; seed < 300; seed++) {
            Random random = new Random(seed * 7919L);
            String delimiter = List.of(",", ";", "\t", "|").get(random.nextInt(4));
            String newline = List.of("\n", "\r\n", "\r").get(random.nextInt(3));
            boolean quoteAll = random.nextBoolean();
            boolean continental = random.nextBoolean();
            Function<Stream<String>, String> line =
                    cells -> cells.map(text -> quoteAll || text.contains(delimiter) || text.matches("(?s).*[\"\n].*")
                                    ? '"' + text.replace("\"", "\"\"") + '"'
                                    : text)
                            .collect(joining(delimiter, "", newline));
            int[] kinds = IntStream.concat(IntStream.of(0), random.ints(random.nextInt(1, 6), 0, 5))
                    .toArray();

            StringBuilder text = new StringBuilder(random.nextInt(4) == 0 ? "sep=" + delimiter + newline : "");
            for (int titles = random.nextInt(3); titles > 0; titles--) {
                text.append("Monthly report")
                        .append(delimiter.repeat(random.nextBoolean() ? kinds.length - 1 : 0))
                        .append(newline.repeat(random.nextInt(1, 3)));
            }
            text.append(line.apply(IntStream.range(0, kinds.length).mapToObj(i -> "name" + i)));
            List<JsonNode> expected = new ArrayList<>();
            for (int left = random.nextInt(1, 12); left > 0; left--) {
                boolean last = left == 1;
                List<Cell> cells = IntStream.range(0, kinds.length)
                        .mapToObj(i -> cell(kinds[i], last || i == 0, continental, random))
                        .toList();
                ObjectNode record = Json.object();
                cells.forEach(cell -> record.set("name" + record.size(), cell.value()));
                expected.add(record);
                text.append(line.apply(cells.stream().map(Cell::text)))
                        .append(random.nextInt(8) == 0 ? delimiter + newline : "");
            }
            String charset = List.of("UTF-8", "UTF-8", "UTF-16LE").get(random.nextInt(3));
            write(
                    "a.csv",
                    ((charset.equals("UTF-16LE") || random.nextBoolean() ? "\uFEFF" : "") + text)
                            .getBytes(Charset.forName(charset)));
            assertThat(run("")).as("seed %d: %s%n%s", seed, log, text).isZero();
            assertThat(all("record").stream().map(Json::text))
                    .as("seed %d:%n%s", seed, text)
                    .isEqualTo(expected.stream().map(Json::text).toList());
        }
    }
}
