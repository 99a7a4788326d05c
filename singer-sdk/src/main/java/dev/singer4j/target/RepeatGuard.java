package dev.singer4j.target;

import dev.singer4j.DataException;
import dev.singer4j.protocol.Json;
import dev.singer4j.protocol.MessageFile;
import dev.singer4j.protocol.MessageReader;
import dev.singer4j.protocol.RecordMessage;
import dev.singer4j.protocol.StreamMarker;
import dev.singer4j.schema.ContentHash;
import dev.singer4j.state.Cursor;
import dev.singer4j.state.CursorValue;
import dev.singer4j.state.RowCounts;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Keeps a stream's appended rows that the stored state does not cover from being appended twice. They are remembered as
 * hashes, each of which cancels one equal row of the next run.
 */
final class RepeatGuard implements AutoCloseable {
    static final int MAX_ROWS = 1_000_000;

    /** So many rows of backfills outlast the runs that do not meet them. More would slow every commit. */
    private static final int MAX_LASTING_ROWS = 100_000;

    /** Records that have not been parsed wait this long for a STATE, which spares hashing them. */
    private static final int MAX_UNHASHED_BYTES = 8 << 20;

    /** These differ each time that a row is read. */
    private static final List<String> READ_STAMPS = List.of(
            "_sdc_extracted_at", "_sdc_received_at", "_sdc_batched_at", "_sdc_sequence", "_sdc_sync_started_at");

    private static final String EARLIER = "earlier";
    private static final String SEEN = "seen";
    private static final String TOO_MANY = "too_many";
    private static final String VERSION = "version";

    private final String stream;
    private final boolean ownTap;
    private final boolean remembers;
    private final boolean earlierAreIncomplete;
    private final Optional<String> replicationKey;
    private final long firstPosition;
    private final List<RecordMessage> unhashed = new ArrayList<>();

    /** Cancelled records that have no version. An activation would retire their stored twins. */
    private final MessageFile unversioned = new MessageFile();

    private RowCounts earlier;
    private Hashes sinceState = new Hashes();
    private Hashes atHighest = new Hashes();
    private Hashes atBookmark = new Hashes();
    private @Nullable CursorValue highest;

    /** The other rows that a partition's bookmark may stand at, and a hash of each one's value. */
    private Hashes ranked = new Hashes();

    private Hashes valuesOfRanked = new Hashes();
    private boolean endsInRepeats;
    private OptionalLong activated = OptionalLong.empty();

    /** The version that an activation has given to all the remembered rows that came without one. */
    private OptionalLong adoptedVersion;

    private final OptionalLong versionOfEarlier;
    private long unhashedBytes;
    private long position;

    /**
     * Goes on from what is stored.
     *
     * @param stored what {@link #toJson} last gave
     * @param sameRun whether it gave that in this run, whose rows cancel none of their own
     */
    RepeatGuard(StreamHeader header, JsonNode stored, long position, boolean sameRun) {
        stream = header.name();
        ownTap = header.tap().isPresent();
        remembers = !ownTap || header.says(StreamMarker.Trait.BACKFILL);
        replicationKey = header.schema()
                .flatMap(schema -> schema.bookmarkProperties().stream().findFirst());
        firstPosition = position;
        this.position = position;
        earlierAreIncomplete = stored.has(TOO_MANY);
        versionOfEarlier = stored.path(VERSION).longValueOpt();
        adoptedVersion = versionOfEarlier;
        LongStream seen = RowCounts.decode(stored.path(SEEN).stringValue("")).untaken();
        earlier = RowCounts.decode(stored.path(EARLIER).stringValue(""));
        if (sameRun) {
            seen.forEach(sinceState::add);
        } else {
            earlier = RowCounts.decode(RowCounts.encode(LongStream.concat(earlier.untaken(), seen)));
        }
    }

    /** Notes a record, and says whether the table has it already. */
    boolean isRepeat(RecordMessage record) {
        boolean repeat = !earlier.isUsedUp()
                && (earlier.take(hash(record)) || (record.data().size() > 0 && earlier.take(hashOfBytes(record))));
        if (repeat && earlierAreIncomplete) {
            throw new DataException(
                    "Stream '" + stream + "' sends rows again, and over " + MAX_ROWS
                            + " are too many to tell which of them are stored; remove its rows and load it afresh, give it keys, or set allow_repeats.");
        }
        if (!ownTap && record.version().isEmpty() && activated.isEmpty()) {
            if (repeat) {
                unversioned.accept(record);
            } else {
                adoptedVersion = OptionalLong.empty();
            }
        }
        endsInRepeats = repeat;
        if (remembers) {
            remember(record);
        }
        return repeat;
    }

    private void remember(RecordMessage record) {
        boolean byValue = !ownTap && replicationKey.isPresent();
        if (!byValue && record.data().size() > 0) {
            if (!sinceState.isFull()) {
                unhashed.add(record);
                unhashedBytes += record.data().size();
            }
            if (unhashedBytes > MAX_UNHASHED_BYTES) {
                hashWaiting(this::hashOfBytes);
            }
        } else if (byValue || !sinceState.isFull()) {
            long hash = hash(record);
            sinceState.add(hash);
            replicationKey
                    .filter(field -> byValue)
                    .flatMap(field -> CursorValue.of(Cursor.fieldOf(record.record(), field)))
                    .ifPresent(value -> rank(value, hash));
        }
    }

    private void rank(CursorValue value, long hash) {
        int order = highest == null ? 1 : value.isComparableTo(highest) ? value.compareTo(highest) : 0;
        if (order > 0) {
            highest = value;
            atHighest = new Hashes();
        }
        if (order >= 0) {
            atHighest.add(hash);
        }
        ranked.add(hash);
        valuesOfRanked.add(value.hash());
    }

    private void hashWaiting(ToLongFunction<RecordMessage> hash) {
        unhashed.forEach(record -> sinceState.add(hash.applyAsLong(record)));
        unhashed.clear();
        unhashedBytes = 0;
    }

    private long hash(RecordMessage record) {
        ObjectNode fields = record.record();
        boolean stamped = false;
        for (String stamp : READ_STAMPS) {
            stamped |= fields.has(stamp);
        }
        return versioned(ContentHash.of(stamped ? Json.object().setAll(fields).without(READ_STAMPS) : fields), record);
    }

    private long hashOfBytes(RecordMessage record) {
        return versioned(record.data().hashOfBytes(), record);
    }

    /** A row of a new version is needed, since the old version's will be retired. */
    private long versioned(long hash, RecordMessage record) {
        OptionalLong version = record.version().isPresent() ? record.version() : activated;
        return version.isPresent() ? ContentHash.combine(hash, version.getAsLong()) : hash;
    }

    /** Notes an ACTIVATE_VERSION, after handing back the cancelled records whose stored twins it would retire. */
    void activate(long version, Consumer<RecordMessage> write) {
        hashWaiting(this::hash);
        activated = OptionalLong.of(version);
        adoptedVersion = activated;
        unversioned.drain(MessageReader.Records.PARSED, messages -> {
            while (messages.next() instanceof RecordMessage record) {
                if (!versionOfEarlier.equals(activated)) {
                    write.accept(record);
                }
            }
        });
    }

    /** Notes the stream's position in a STATE that can be resumed from. It covers the rows so far if it has moved. */
    void reached(long now, JsonNode bookmark) {
        if (!ownTap && now != 0 && now != position) {
            position = now;
            unhashed.clear();
            unhashedBytes = 0;
            sinceState = new Hashes();
            keepRankedAt(Positions.valuesIn(bookmark));
        }
    }

    private void keepRankedAt(Set<Long> bookmarked) {
        Hashes rows = ranked;
        Hashes values = valuesOfRanked;
        ranked = new Hashes();
        valuesOfRanked = new Hashes();
        atBookmark = atHighest.copy();
        long top = highest == null ? 0 : highest.hash();
        for (int i = 0; i < rows.size; i++) {
            if (bookmarked.contains(values.values[i])) {
                ranked.add(rows.values[i]);
                valuesOfRanked.add(values.values[i]);
                if (values.values[i] != top) {
                    atBookmark.add(rows.values[i]);
                }
            }
        }
    }

    /** Whether a commit now would store rows that could not all be known again. */
    boolean holdsCommits() {
        return !ownTap && sinceState.isFull();
    }

    /**
     * Settles what the next run may repeat.
     *
     * @param brokeOff whether the state that is stored may lag behind the rows
     * @param sentNoState whether the tap has never sent a state, and so may start over by design
     */
    void finish(boolean proven, boolean brokeOff, boolean sentNoState) {
        boolean stateless = sentNoState && (proven || replicationKey.isEmpty());
        boolean keepsEarlier;
        boolean keepsSeen;
        if (ownTap) {
            keepsEarlier = replicationKey.isPresent() && earlier.untaken().count() <= MAX_LASTING_ROWS;
            keepsSeen = true;
        } else if (position == 0) {
            keepsEarlier = brokeOff && !stateless;
            keepsSeen = keepsEarlier && !sinceState.isFull();
        } else {
            keepsEarlier = brokeOff || position == firstPosition || (endsInRepeats && !proven);
            keepsSeen = brokeOff || replicationKey.isPresent();
        }
        if (!keepsEarlier) {
            earlier = RowCounts.decode("");
        }
        if (!keepsSeen) {
            unhashed.clear();
            sinceState = new Hashes();
        }
    }

    /** Empty if there is nothing to remember. */
    ObjectNode toJson() {
        hashWaiting(this::hash);
        ObjectNode json = Json.object();
        if (!earlier.isUsedUp()) {
            json.put(EARLIER, RowCounts.encode(earlier.untaken()));
        }
        if (sinceState.size + atBookmark.size > 0) {
            json.put(SEEN, RowCounts.encode(LongStream.concat(sinceState.stream(), atBookmark.stream())));
        }
        if (!json.isEmpty()) {
            adoptedVersion.ifPresent(version -> json.put(VERSION, version));
        }
        boolean tooMany = sinceState.isFull() || atBookmark.isFull() || (earlierAreIncomplete && !earlier.isUsedUp());
        return tooMany ? json.put(TOO_MANY, true) : json;
    }

    @Override
    public void close() {
        unversioned.close();
    }

    /** Takes one more than the limit, which shows that it was passed. */
    private static final class Hashes {
        private long[] values = new long[4];
        private int size;

        void add(long hash) {
            if (!isFull()) {
                values = size < values.length ? values : Arrays.copyOf(values, 2 * size);
                values[size++] = hash;
            }
        }

        boolean isFull() {
            return size > MAX_ROWS;
        }

        LongStream stream() {
            return Arrays.stream(values, 0, size);
        }

        Hashes copy() {
            Hashes copy = new Hashes();
            copy.values = Arrays.copyOf(values, Math.max(size, 1));
            copy.size = size;
            return copy;
        }
    }
}
