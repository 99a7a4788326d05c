package dev.singer4j.tapsql;

import dev.singer4j.protocol.Json;
import dev.singer4j.protocol.Notice;
import dev.singer4j.state.CursorValue;
import dev.singer4j.state.Horizon;
import dev.singer4j.state.Position;
import dev.singer4j.tap.Slice;
import dev.singer4j.tap.Survey;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Finds out, before a read by a replication key, what may have happened below the bookmark and what may yet happen there. */
final class CursorSurvey implements Survey {
    private static final String WITNESSES = "witnesses";
    private static final String STORAGE = "storage";

    /** The newest rows have been deleted, down to this value. New rows may take their places. */
    private static final String VACANT_ABOVE = "vacant_above";

    private static final String REFRESH = "Without keys they cannot be mended; have the stream refreshed.";

    /** How many of the newest rows are read again where a database gives a deleted row's id to the next new one. */
    private static final int REUSED_IDS = 1000;

    private final CursorScan scan;
    private final Relation relation;
    private final Resumption from;
    private final String storage;
    private final Witnesses witnesses;
    private final Optional<Hold> hold;
    private final Horizon horizon;

    /** Each lets through rows that have turned up below the lower bound. */
    private final List<Condition> late = new ArrayList<>();

    private Earlier earlier = Earlier.STAND;
    private Optional<CursorValue> vacantAbove = Optional.empty();

    CursorSurvey(CursorScan scan, Resumption from) {
        this.scan = scan;
        this.from = from;
        relation = scan.extract().relation();
        storage = relation.storage();
        Witnesses stored = new Witnesses(scan.column().name(), from.notes().path(WITNESSES));
        Continuity continuity = Continuity.of(
                scan,
                stored,
                from,
                !from.notes().path(STORAGE).stringValue(storage).equals(storage));
        judge(continuity);
        boolean anew = earlier != Earlier.STAND;
        // Rows that were hashed with other fields would later look like those of another table.
        witnesses = anew || from.changes().altersRows()
                ? new Witnesses(scan.column().name(), Json.array())
                : stored;
        hold = hold(anew ? Position.NONE : from.position(), anew ? Json.object() : from.notes());
        horizon = hold.map(Hold::horizon).orElseGet(this::guessHorizon);
        if (!anew) {
            findVacancy(continuity);
            hold.filter(Hold::wasOutrun).ifPresent(this::findOutrunRows);
            reportStaleRows();
        }
    }

    private void judge(Continuity continuity) {
        String place = " below its bookmark on '" + scan.column().name() + "'";
        if (continuity == Continuity.REPLACED) {
            earlier = Earlier.REPLACED;
            notice(
                    Notice.Kind.REREAD,
                    "The source has been emptied and has new rows" + place + ", so it is read from the start.",
                    "Rows that it no longer has are kept; have the stream refreshed to remove them.");
        } else if (continuity == Continuity.IN_DOUBT && scan.isKeyed()) {
            earlier = Earlier.IN_DOUBT;
            notice(Notice.Kind.REREAD, "The rows" + place + " have changed, so it is read from the start.", "");
        } else if (continuity == Continuity.IN_DOUBT) {
            notice(Notice.Kind.STALE_ROWS, "The rows" + place + " have been edited or replaced.", REFRESH);
        }
    }

    /** Empty where no transaction can be seen, or none can commit out of turn. */
    private Optional<Hold> hold(Position position, JsonNode notes) {
        if (relation.source().hasOneWriter()) {
            return Optional.empty();
        }
        Optional<CursorValue> highest = scan.highest();
        Optional<Hold> found = relation.database()
                .lastingActivity(Hold.known(notes), highest.isPresent())
                .map(activity -> new Hold(position, notes, highest, activity));
        found.flatMap(Hold::stalledSince)
                .ifPresent(since -> notice(
                        Notice.Kind.STALLED_SOURCE,
                        "A transaction in the source has been open since " + since
                                + " or before, so each run reads again the rows written since.",
                        "End that transaction."));
        return found;
    }

    private Horizon guessHorizon() {
        Source source = relation.source();
        Optional<CursorValue> limit = Optional.empty();
        if (source.reusesIds()
                && relation.primaryKey().equals(List.of(scan.column().name()))) {
            limit = scan.highest().filter(CursorValue::isNumber).map(highest -> highest.plus(-REUSED_IDS));
        } else if (!source.hasOneWriter() && scan.extract().lag().isEmpty()) {
            limit = scan.highest().map(highest -> Hold.blindLimit(scan.column().name(), highest));
        }
        return limit.isPresent() ? Horizon.at(limit) : Horizon.endless();
    }

    /** A view's rows may leave it and come back, so only a table's count as new there. */
    private void findVacancy(Continuity continuity) {
        Optional<CursorValue> start = from.start().filter(value -> value.json().isNumber());
        if (continuity == Continuity.UNBROKEN || start.isEmpty() || !scan.isOrdered() || relation.isDerived()) {
            return;
        }
        CursorValue.of(from.notes().path(VACANT_ABOVE))
                .map(scan::above)
                .filter(vacant -> scan.hasRowBelow(start.get(), vacant))
                .ifPresent(vacant -> expect(vacant, true));
        if (scan.endsBelow(start.get())) {
            vacantAbove = scan.highest();
        }
    }

    private void findOutrunRows(Hold outrun) {
        Optional<Condition> committed = Optional.of(outrun.lastSnapshot())
                .filter(snapshot -> from.start().flatMap(scan::from).isPresent()
                        && from.notes().path(STORAGE).stringValue("").equals(storage))
                .flatMap(snapshot -> relation.committedSince(snapshot, !scan.isKeyed()));
        if (scan.isKeyed() || committed.isPresent()) {
            expect(committed.orElse(Condition.of("1 = 1")), !scan.isKeyed());
        } else {
            notice(
                    Notice.Kind.STALE_ROWS,
                    "A transaction that was open during a large read has ended, and may have left rows below the bookmark.",
                    REFRESH);
        }
    }

    /** {@code exact} says that none of those rows was sent before. */
    private void expect(Condition rows, boolean exact) {
        late.add(rows);
        boolean mixed = !exact
                || earlier == Earlier.LATE_AMONG_OTHERS
                || from.rereadsAll()
                || (scan.isKeyed() && hasAddedValue().isPresent());
        earlier = mixed ? Earlier.LATE_AMONG_OTHERS : Earlier.LATE;
    }

    private Optional<Condition> hasAddedValue() {
        return from.changes().added().stream()
                .map(name -> Condition.of(relation.column(name).sql() + " IS NOT NULL"))
                .reduce(Condition::or);
    }

    /** With keys, the SDK reads such rows again. */
    private void reportStaleRows() {
        Optional<CursorValue> bookmark = from.position().highest();
        if (scan.isKeyed() || bookmark.isEmpty()) {
            return;
        }
        if (from.changes().redefined() && relation.isDerived()) {
            notice(Notice.Kind.STALE_ROWS, "Its query has changed since its earlier rows were read.", REFRESH);
        } else if (hasAddedValue()
                .filter(filled -> scan.hasRowBelow(bookmark.get(), filled))
                .isPresent()) {
            notice(
                    Notice.Kind.STALE_ROWS,
                    "Rows that were read earlier now have a value in '"
                            + String.join("', '", from.changes().added()) + "'.",
                    REFRESH);
        }
    }

    private void notice(Notice.Kind kind, String detail, String remedy) {
        scan.extract().context().notice(new Notice(kind, relation.name(), 0, detail, remedy));
    }

    @Override
    public Earlier earlier() {
        return earlier;
    }

    @Override
    public Horizon horizon() {
        return horizon;
    }

    @Override
    public Stream<?> records(Slice slice) {
        scan.extract().checkKeys();
        if (!scan.isOrdered()) {
            return scan.records(slice, Optional.empty());
        }
        if (witnesses.lowest().isEmpty() && slice.start().isPresent()) {
            addLowestWitness();
        }
        Stream<ObjectNode> rows = scan.records(slice, narrower()).map(witnesses::observe);
        return vacantAbove.isPresent() ? rows.map(this::fillVacancy) : rows;
    }

    /** This read starts above the lowest row. */
    private void addLowestWitness() {
        try (Stream<ObjectNode> rows = scan.lowest().map(scan::rowsAt).orElseGet(Stream::empty)) {
            List<ObjectNode> first = rows.limit(2).toList();
            first.forEach(row -> witnesses.add(row, first.size() == 1));
        }
    }

    /** A row may have come since the survey. */
    private ObjectNode fillVacancy(ObjectNode row) {
        CursorValue.placed(row.path(scan.column().name()))
                .filter(CursorValue::isNumber)
                .ifPresent(value -> vacantAbove = vacantAbove.map(value::max));
        return row;
    }

    /** Where only some of the earlier rows are wanted, the database picks them. */
    private Optional<Condition> narrower() {
        if (from.rereadsAll() || earlier == Earlier.IN_DOUBT || earlier == Earlier.REPLACED) {
            return Optional.empty();
        }
        return Stream.concat(late.stream(), hasAddedValue().filter(filled -> scan.isKeyed()).stream())
                .reduce(Condition::or)
                .flatMap(wanted -> from.start().flatMap(scan::from).map(wanted::or));
    }

    @Override
    public ObjectNode notes() {
        ObjectNode notes = Json.object();
        // An empty SQLite table shows no order, and its earlier rows must not be forgotten.
        if (scan.isOrdered() || witnesses.lowest().isPresent()) {
            notes.set(WITNESSES, witnesses.toJson());
        }
        if (!storage.isEmpty()) {
            notes.put(STORAGE, storage);
        }
        vacantAbove.ifPresent(value -> notes.set(VACANT_ABOVE, value.json()));
        hold.ifPresent(open -> open.addTo(notes));
        return notes;
    }
}
