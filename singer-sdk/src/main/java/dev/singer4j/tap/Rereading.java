package dev.singer4j.tap;

import dev.singer4j.protocol.Json;
import dev.singer4j.protocol.Notice;
import dev.singer4j.schema.ContentHash;
import dev.singer4j.schema.FieldType;
import dev.singer4j.state.Bookmarks;
import dev.singer4j.state.CursorValue;
import dev.singer4j.state.FieldChanges;
import dev.singer4j.state.FieldPrints;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Whether the earlier rows of a stream with a cursor are read again, because its fields have changed or the target asks. */
final class Rereading {
    /** In a partition's bookmark: how far its rows have been read again. */
    static final String PROGRESS = "reread_progress";

    private static final String FIELDS = "fields";
    private static final String PURPOSE = "for";
    private static final String REACHED = "reached";

    /** The keys at the top of a stream's bookmark that mark no place. */
    static final List<String> KEYS = List.of(FIELDS, Bookmarks.REREAD);

    private final String stream;
    private final Consumer<Notice> notices;
    private final String storedPrints;
    private final String presentPrints;
    private final FieldChanges changes;
    private final boolean all;
    private final boolean due;
    private final String purpose;
    private final AtomicBoolean announced = new AtomicBoolean();

    Rereading(StreamPlan plan, JsonNode bookmark, boolean resumed, Consumer<Notice> notices) {
        stream = plan.name();
        this.notices = notices;
        Map<String, FieldType> fields = plan.declaredFields();
        storedPrints = resumed && !fields.isEmpty() ? bookmark.path(FIELDS).stringValue("") : "";
        FieldPrints prints = new FieldPrints(storedPrints, fields, plan.stream().definition().origins);
        presentPrints = prints.text();
        changes = prints.changes();
        boolean mends = resumed && !plan.keys().isEmpty();
        all = mends && (bookmark.path(Bookmarks.REREAD).booleanValue(false) || changes.concernsEveryRow());
        due = all || (mends && !changes.added().isEmpty());
        purpose = HexFormat.of().toHexDigits(ContentHash.of(presentPrints + all));
    }

    FieldChanges changes() {
        return changes;
    }

    boolean isDue() {
        return due;
    }

    boolean takesAll() {
        return all;
    }

    /** Whether a row that was sent before is to come again. */
    boolean takes(ObjectNode record) {
        boolean taken = all || (due && changes.added().stream().anyMatch(field -> !Json.isAbsent(record.path(field))));
        if (taken && !announced.getAndSet(true)) {
            notices.accept(new Notice(Notice.Kind.REREAD, stream, 0, "Earlier rows are read again, " + reason(), ""));
        }
        return taken;
    }

    private String reason() {
        if (!changes.retyped().isEmpty()) {
            return "because the type of '" + String.join("', '", changes.retyped()) + "' has changed.";
        }
        if (!all) {
            return "where they have a value in '" + String.join("', '", changes.added()) + "'.";
        }
        return changes.redefined()
                ? "because the source has defined its fields anew."
                : "because the destination lacks some of their values.";
    }

    /** Whether a broken run has read all of a partition again. */
    boolean isOver(JsonNode bookmark) {
        return !due || (isOwn(bookmark) && !bookmark.path(PROGRESS).has(REACHED));
    }

    /** The value up to which a broken run has read a partition again. */
    Optional<CursorValue> reached(JsonNode bookmark) {
        return CursorValue.of(bookmark.path(PROGRESS).path(REACHED)).filter(value -> isOwn(bookmark));
    }

    private boolean isOwn(JsonNode bookmark) {
        return bookmark.path(PROGRESS).path(PURPOSE).stringValue("").equals(purpose);
    }

    /** Adds to a partition's bookmark how far it has been read again. */
    void note(ObjectNode bookmark, boolean over, Optional<CursorValue> reached) {
        if (due && (over || reached.isPresent())) {
            ObjectNode progress = bookmark.putObject(PROGRESS).put(PURPOSE, purpose);
            reached.filter(value -> !over).ifPresent(value -> progress.set(REACHED, value.json()));
        }
    }

    /** The stream's bookmark with its fields. Until the reading has finished they are the old ones, so that a kill loses nothing. */
    ObjectNode addTo(ObjectNode entry, boolean finished) {
        ObjectNode bookmark = Json.object().setAll(entry).without(KEYS);
        if (bookmark.isEmpty()) {
            return bookmark;
        }
        if (!presentPrints.isEmpty()) {
            bookmark.put(FIELDS, finished || storedPrints.isEmpty() ? presentPrints : storedPrints);
        }
        return all && !finished ? bookmark.put(Bookmarks.REREAD, true) : bookmark;
    }
}
