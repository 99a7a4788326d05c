package dev.singer4j.simulation.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.singer4j.simulation.model.Dice;
import dev.singer4j.simulation.model.Row;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** A file, and the rows that it holds. */
final class DataFile {
    /** @param identity tells a row from its twin */
    record Line(String identity, Map<String, Object> values) {}

    final List<String> columns;
    final List<Line> lines = new ArrayList<>();
    Path path;
    boolean hasTotal;
    boolean hasBadLine;

    /** Whether its rows must stay as they are, because a copy of it lies about. */
    boolean copied;

    /** The day on which it last gained rows. */
    int grownOn;

    private final Format format;

    /** The lines at its end that an upload has yet to bring. */
    private int missing;

    DataFile(Path path, Format format, List<String> columns) {
        this.path = path;
        this.format = format;
        this.columns = List.copyOf(columns);
    }

    String name() {
        return path.getFileName().toString();
    }

    List<Line> wholeLines() {
        return lines.subList(0, lines.size() - missing);
    }

    private byte[] text(int lineCount) {
        StringBuilder text = new StringBuilder(format.header(columns));
        for (int i = 0; i < lineCount; i++) {
            text.append(hasBadLine && i == 2 ? format.badLine() : "");
            text.append(format.line(columns, lines.get(i).values()));
        }
        if (hasTotal && lineCount == lines.size()) {
            text.append(format.line(columns, Map.of(Row.ID, "Total", "amount", total())));
        }
        return text.toString().getBytes(UTF_8);
    }

    private BigDecimal total() {
        return lines.stream()
                .map(line -> (BigDecimal) line.values().get("amount"))
                .reduce(BigDecimal.ZERO, BigDecimal::add);
    }

    void save() throws IOException {
        missing = 0;
        write(text(lines.size()));
    }

    /** Writes so many whole lines, and the start of the next. */
    void saveUpTo(int lineCount, Dice dice) throws IOException {
        missing = lines.size() - lineCount;
        int part = dice.between(
                1,
                format.plainlyPartial(format.line(columns, lines.get(lineCount).values())));
        write(Arrays.copyOf(text(lines.size()), text(lineCount).length + part));
    }

    /** Writes nothing, or the start of the header. */
    void saveStart(Dice dice) throws IOException {
        missing = lines.size();
        write(Arrays.copyOf(text(0), dice.oneIn(2) ? 0 : dice.between(0, text(0).length / 2)));
    }

    /** Appends where the file only grows, as a writer would. */
    private void write(byte[] text) throws IOException {
        Files.createDirectories(path.getParent());
        byte[] old = Files.exists(path) ? Files.readAllBytes(path) : new byte[0];
        if (old.length > 0 && Arrays.mismatch(old, text) == old.length) {
            Files.write(path, Arrays.copyOfRange(text, old.length, text.length), StandardOpenOption.APPEND);
        } else {
            Files.write(path, text);
        }
    }

    void rename(Path to) throws IOException {
        path = Files.move(path, to);
    }
}
