package dev.singer4j.simulation.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.singer4j.simulation.model.JsonText;
import dev.singer4j.simulation.model.Kind;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A JSON object on each line. */
final class JsonLines implements Format {
    @Override
    public String extension() {
        return "jsonl";
    }

    @Override
    public String header(List<String> columns) {
        return "";
    }

    @Override
    public String line(List<String> columns, Map<String, Object> row) {
        return JsonText.of(new TreeMap<>(row)) + "\n";
    }

    @Override
    public String badLine() {
        return "{\"id\": 9, \"rev\"}\n";
    }

    @Override
    public int plainlyPartial(String line) {
        return line.getBytes(UTF_8).length - 2;
    }

    @Override
    public boolean isForPeople() {
        return false;
    }

    @Override
    public Kind readAs(Kind kind) {
        return kind == Kind.DATE ? Kind.LABEL : kind;
    }

    @Override
    public String toString() {
        return "JSON Lines";
    }
}
