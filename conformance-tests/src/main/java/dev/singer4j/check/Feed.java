package dev.singer4j.check;

import dev.singer4j.protocol.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** A generated stream for a target, and what it should leave behind. JSON is written with backticks for quotes. */
final class Feed {
    /** The field by which a record is found again, whatever the target calls its columns. */
    static final String TAG = "tag";

    /** A STATE, and the number of expected records before it. */
    record State(JsonNode value, int recordsBefore) {}

    /** No other stream's name holds it, so a destination can be used for many checks. */
    final String word = newWord();

    /** The word of each of its streams. */
    final List<String> words = new ArrayList<>(List.of(word));

    final List<ObjectNode> expected = new ArrayList<>();
    final List<String> supersededTags = new ArrayList<>();
    final List<State> states = new ArrayList<>();

    /** The input of each run of the target. */
    final List<StringBuilder> runs = new ArrayList<>(List.of(new StringBuilder()));

    private String stream = word;
    private String schemaLine = "";
    private String version = "";
    private int records;
    private boolean endsWithState;

    private static String newWord() {
        return ThreadLocalRandom.current()
                .ints(10, 'a', 'z' + 1)
                .collect(() -> new StringBuilder("check"), StringBuilder::appendCodePoint, StringBuilder::append)
                .toString();
    }

    private static String json(String backticked) {
        return backticked.replace('`', '"');
    }

    private String streamField() {
        return "`stream`:" + Json.text(StringNode.valueOf(stream));
    }

    Feed namedAfter(String prefix) {
        stream = prefix + word;
        return this;
    }

    /** Sends these messages in a second stream, and goes on with the first. */
    Feed inSecondStream(Consumer<Feed> messages) {
        if (words.size() == 1) {
            words.add(newWord());
        }
        String first = stream;
        stream = words.get(1);
        messages.accept(this);
        stream = first;
        return this;
    }

    /** A line in which {@code STREAM} stands for the stream's field. */
    Feed line(String text) {
        runs.get(runs.size() - 1)
                .append(json(text.replace("STREAM", streamField())))
                .append('\n');
        endsWithState = false;
        return this;
    }

    /** Starts a line and does not finish it. */
    Feed cut() {
        runs.get(runs.size() - 1).append(json("{`type`:`RECORD`," + streamField() + ",`record`:{`id`:99"));
        return this;
    }

    /** A SCHEMA with an integer key {@code id}, and these further properties. */
    Feed schema(String properties) {
        return schema("`id`", "`integer`", properties);
    }

    Feed schema(String keys, String idType, String properties) {
        schemaLine = "{`type`:`SCHEMA`,STREAM,`key_properties`:[" + keys
                + "],`schema`:{`type`:`object`,`properties`:{`id`:{`type`:" + idType
                + "},`tag`:{`type`:[`null`,`string`]}" + (properties.isEmpty() ? "" : "," + properties) + "}}}";
        return line(schemaLine);
    }

    /** A record with a new id, and these further fields. */
    Feed record(String fields) {
        return keyed(String.valueOf(records + 1), fields);
    }

    Feed records(int count) {
        IntStream.range(0, count).forEach(i -> record(""));
        return this;
    }

    Feed keyed(String id, String fields) {
        expected.add(send("RECORD", id, fields));
        return this;
    }

    Feed ofType(String type) {
        expected.add(send(type, String.valueOf(records + 1), ""));
        return this;
    }

    /** The last record once more, to be stored once more. */
    Feed repeat() {
        ObjectNode last = expected.get(expected.size() - 1);
        expected.add(last);
        return line("{`type`:`RECORD`,STREAM,`record`:" + Json.text(last) + "}");
    }

    /** A record that a later one with the same key replaces. */
    Feed superseded(String id) {
        supersededTags.add(send("RECORD", id, "").path(TAG).asString());
        return this;
    }

    /** A record that the target may keep or not. */
    Feed unwatched(String id) {
        send("RECORD", id, "");
        return this;
    }

    private ObjectNode send(String type, String id, String fields) {
        String record = "{`id`:" + id + ",`tag`:`row-" + ++records + "`" + (fields.isEmpty() ? "" : "," + fields) + "}";
        line("{`type`:`" + type + "`,STREAM,`record`:" + record + version + "}");
        return (ObjectNode) Json.parse(json(record));
    }

    Feed version(int number) {
        version = ",`version`:" + number;
        return this;
    }

    Feed activate() {
        return line("{`type`:`ACTIVATE_VERSION`,STREAM" + version + "}");
    }

    Feed state() {
        return state("`position`:" + (states.size() + 1));
    }

    Feed state(String bookmark) {
        String value = "{`bookmarks`:{" + Json.text(StringNode.valueOf(stream)) + ":{" + bookmark + "}}}";
        states.add(new State(Json.parse(json(value)), expected.size()));
        line("{`type`:`STATE`,`value`:" + value + "}");
        endsWithState = true;
        return this;
    }

    /** What follows goes to a new run of the target, after the same SCHEMA. */
    Feed nextRun() {
        runs.add(new StringBuilder());
        return line(schemaLine);
    }

    boolean endsWithState() {
        return endsWithState;
    }
}
