package dev.singer4j.check;

import dev.singer4j.ExternalException;
import dev.singer4j.ProtocolException;
import dev.singer4j.internal.LineChunks;
import dev.singer4j.internal.Worker;
import dev.singer4j.protocol.Message;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Applies the stream rules to one run's output. It parses on the calling thread, and checks on another. */
final class StreamInspector {
    static final int MAX_LINE_BYTES = 64 << 20;
    private static final int MAX_STREAMS = 100_000;

    /** Hears what a stream holds. */
    interface Observer {
        default void text(LineChunks.Chunk lines) {}

        default void record(RecordRules stream, ObjectNode record, Place place) {}

        default void state(JsonNode value, Place place) {}

        /** Whether to stop reading. Asked from another thread. */
        default boolean hasSeenEnough() {
            return false;
        }
    }

    private final Findings findings;
    private final String step;
    private final Path folder;
    private final Observer observer;
    private final BookmarkRules bookmarks;
    private final VersionRules versions;
    private final SeenKeys keys = new SeenKeys();
    private final Map<String, RecordRules> streams = new HashMap<>();
    private long line;
    private boolean endPromised;
    private boolean sawEndMarker;

    /** {@code startState} is missing where it is unknown, and {@code folder} is the one that the tap ran in. */
    StreamInspector(Findings findings, String step, JsonNode startState, Path folder, Observer observer) {
        this.findings = findings;
        this.step = step;
        this.folder = folder;
        this.observer = observer;
        bookmarks = new BookmarkRules(findings, startState);
        versions = new VersionRules(findings);
    }

    /** Returns the number of lines. */
    long read(InputStream in) {
        return read(in, () -> false);
    }

    /** {@code interrupted} says whether the writer was stopped from here, in which case its last line may be cut. */
    long read(InputStream in, BooleanSupplier interrupted) {
        LineChunks chunks = new LineChunks(in, MAX_LINE_BYTES);
        Lines parser = new Lines();
        try (Worker checker = new Worker("singer-check")) {
            for (LineChunks.Chunk chunk = chunks.next();
                    chunk != null && !observer.hasSeenEnough();
                    chunk = chunks.next()) {
                if (chunk.overlong()) {
                    checker.await();
                    throw new ProtocolException(
                            "The output cannot be checked: " + new Place(step, line + 1) + " is longer than 64 MiB.");
                }
                if (chunk.bytes()[chunk.length() - 1] == '\n' || !interrupted.getAsBoolean()) {
                    observer.text(chunk);
                    List<Lines.Line> lines = parser.parse(chunk);
                    checker.submit(() -> check(lines));
                }
            }
            checker.await();
        } catch (IOException e) {
            throw ExternalException.of("read the stream", e);
        }
        return line;
    }

    /** Whether the tap announced streams, and marked the end of a good run. */
    boolean sawEndMarker() {
        return sawEndMarker && !streams.isEmpty();
    }

    /** Applies the rules that hold only for a run that went to its end. */
    void end() {
        versions.end();
        bookmarks.end();
        if (endPromised) {
            findings.add(
                    Rule.UNFINISHED,
                    new Place(step, line),
                    "The output ends without the STATE marked \"end\" that its SCHEMA promised.");
        }
    }

    private void check(List<Lines.Line> lines) {
        findings.tried(Rule.ENCODING, Rule.STRAY_OUTPUT, Rule.JSON, Rule.NON_FINITE, Rule.BLANK_LINE);
        boolean anyMessage = false;
        for (Lines.Line parsed : lines) {
            Place place = new Place(step, ++line);
            if (parsed.broken() != null) {
                findings.add(parsed.broken(), place, parsed.evidence());
            }
            if (parsed.message() != null) {
                anyMessage = true;
                check(parsed.message(), place);
            }
        }
        if (anyMessage) {
            findings.tried(Rule.MESSAGE_FIELD, Rule.MESSAGE_TYPE);
        }
    }

    private void check(JsonNode message, Place place) {
        String type = MessageFields.check(message, place, findings);
        String name = message.path("stream").stringValue("");
        if (type.equals("STATE") && message.has("value")) {
            sawEndMarker = message.path(Message.MARKER_KEY).path("end").booleanValue(false);
            endPromised &= !sawEndMarker;
            bookmarks.state(message.get("value"), streams, place);
            observer.state(message.get("value"), place);
        } else if (name.isEmpty()) {
            return;
        } else if (type.equals("RECORD") && message.get("record") instanceof ObjectNode record) {
            if (message.path(Message.MARKER_KEY).path("repeat").booleanValue(false)) {
                // An earlier run has sent it, so it says nothing about this run's keys and bookmarks.
                stream(name, place).checkFields(record, place);
            } else {
                record(stream(name, place), record, message.path("version"), place);
            }
        } else if (type.equals("SCHEMA") && message.get("schema") instanceof ObjectNode) {
            describe(name, message, place);
        } else if (type.equals("ACTIVATE_VERSION")) {
            versions.activate(stream(name, place).name, message.path("version"), place);
        } else if (type.equals("BATCH")) {
            RecordRules stream = stream(name, place);
            BatchRules.check(
                    message, folder, place, findings, record -> record(stream, record, message.path("version"), place));
        }
    }

    private void describe(String name, JsonNode message, Place place) {
        findings.tried(Rule.SCHEMA_FIRST);
        streams.computeIfAbsent(name, this::newStream).describe(message, place);
        JsonNode marker = message.path(Message.MARKER_KEY);
        if (marker.isObject()) {
            endPromised = true;
            findings.tried(Rule.UNFINISHED);
        }
        if (marker.has("from")) {
            bookmarks.resumed(name);
        }
    }

    private RecordRules newStream(String name) {
        if (streams.size() >= MAX_STREAMS) {
            throw new ProtocolException("The output cannot be checked: it names over " + MAX_STREAMS + " streams.");
        }
        return new RecordRules(name, keys, findings);
    }

    private RecordRules stream(String name, Place place) {
        RecordRules stream = streams.get(name);
        if (stream == null) {
            findings.add(Rule.SCHEMA_FIRST, place, "Stream '" + name + "' has had no SCHEMA.");
            stream = streams.computeIfAbsent(name, this::newStream);
        }
        return stream;
    }

    private void record(RecordRules stream, ObjectNode record, JsonNode version, Place place) {
        stream.check(record, version, place);
        bookmarks.record(stream.name, record, place);
        versions.record(stream.name, version, place);
        observer.record(stream, record, place);
    }
}
