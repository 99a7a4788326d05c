package dev.singer4j.protocol;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A doubt about a stream that does not fail its run. It is logged as a warning, and reaches the runner's summary, history,
 * report and webhook.
 *
 * @param rows how many rows it concerns, or 0 if that is unknown
 * @param detail what happened, as a sentence that names the place
 * @param remedy what the user can do, as a sentence; empty if nothing is needed
 */
public record Notice(Kind kind, String stream, long rows, String detail, String remedy) {
    /** What a notice is about. */
    public enum Kind {
        /** The tap passed over rows that it could not read. */
        SKIPPED_ROWS(Stands.UNTIL_READ_WHOLE),
        /** The target set records aside. */
        REJECTED_RECORDS(Stands.WHILE_RAISED),
        /** A part of the stream was not read, or nothing proves that all of it was. */
        INCOMPLETE(Stands.WHILE_RAISED),
        /** The source no longer offers a stream that was loaded. */
        VANISHED_STREAM(Stands.WHILE_RAISED),
        /** A column cannot take the type that the source now declares. */
        TYPE_CONFLICT(Stands.WHILE_RAISED),
        /** The source has changed in a way that the stored rows do not show, and only a refresh would. */
        STALE_ROWS(Stands.UNTIL_READ_WHOLE),
        /** Lines that are not data, such as a total, were left out. */
        LEFT_OUT(Stands.NOT),
        /** Input that is still being written waits for a later run. */
        WAITING(Stands.NOT),
        /** Rows are read again, because the source has changed under the bookmark. */
        REREAD(Stands.NOT),
        /** A column was added for values that do not fit their field's own. */
        NEW_VARIANT(Stands.NOT),
        /** A run retired over half of a table. */
        MOSTLY_RETIRED(Stands.NOT),
        /** The source has been silent, or has held the bookmark back, for long. */
        STALLED_SOURCE(Stands.NOT);

        private final Stands stands;

        Kind(Stands stands) {
            this.stands = stands;
        }

        /** How long such a notice keeps {@code singer status} at 1, unless it is dismissed. */
        public Stands stands() {
            return stands;
        }

        /** Its name in JSON. */
        public String word() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** What mends a notice. */
    public enum Stands {
        /** It leaves the table neither stale nor short. */
        NOT,
        /** A run that finishes the stream without raising it. */
        WHILE_RAISED,
        /** A run that reads the stream from its start without raising it. */
        UNTIL_READ_WHOLE
    }

    /**
     * For a stream that was loaded, and that the tap no longer has.
     *
     * @hidden
     */
    public static Notice vanished(String stream) {
        return new Notice(
                Kind.VANISHED_STREAM,
                stream,
                0,
                "The source no longer offers it, so its table keeps the rows that it had.",
                "If it was renamed or its grant was revoked, mend that; else drop the table, or dismiss this with singer status --dismiss.");
    }

    /** Whether it leaves a table stale or short. */
    public boolean isStanding() {
        return kind.stands() != Stands.NOT;
    }

    /** The notice as one line for people. */
    public String text() {
        return "Stream '" + stream + "': " + detail + (rows > 0 ? " (" + rows + (rows == 1 ? " row)" : " rows)") : "")
                + (remedy.isEmpty() ? "" : " " + remedy);
    }

    /**
     * The notice with its texts cleared of secrets.
     *
     * @hidden
     */
    public Notice masked(UnaryOperator<String> mask) {
        return new Notice(kind, stream, rows, mask.apply(detail), mask.apply(remedy));
    }

    /**
     * The form that messages and the history hold.
     *
     * @hidden
     */
    public ObjectNode toJson() {
        return Json.object()
                .put("kind", kind.word())
                .put("stream", stream)
                .put("rows", rows)
                .put("detail", detail)
                .put("remedy", remedy)
                .put("standing", isStanding());
    }

    /**
     * The notices in a JSON list, without those of a kind that only a later release knows.
     *
     * @hidden
     */
    public static List<Notice> listOf(JsonNode list) {
        return list.valueStream()
                .flatMap(json -> Arrays.stream(Kind.values())
                        .filter(kind -> kind.word().equals(json.path("kind").stringValue("")))
                        .map(kind -> new Notice(
                                kind,
                                json.path("stream").stringValue(""),
                                json.path("rows").longValue(0),
                                json.path("detail").stringValue(""),
                                json.path("remedy").stringValue(""))))
                .toList();
    }
}
