package dev.singer4j.csv;

import dev.singer4j.ConfigException;
import dev.singer4j.protocol.Notice;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import tools.jackson.databind.node.ObjectNode;

/**
 * Keeps the rule that the last file wins for a key, when rows come out of turn: in a late file, or in an earlier one that
 * has grown or been corrected. It chooses the rows to send so that the table ends as a full refresh would leave it.
 *
 * <p>A new row is always sent, since a target may append, and a row that outranks it follows as a repeat. A correction of
 * an outranked row is held back, so that it makes no version in a history.
 */
final class Precedence {
    /** A position has its read's index above these bits, and its row's number in them. */
    private static final int NUMBER_BITS = 40;

    private static final long NOWHERE = -1;

    private final Notes notes;
    private final Map<FileRead, Correction> corrections = new LinkedHashMap<>();
    private final Set<Integer> unsettledKeys = new HashSet<>();
    private final Set<Integer> removedKeys = new HashSet<>();
    private final boolean restoresAll;
    private final boolean isReordered;

    /** For each key in question, the position of the row that has to be sent again. */
    private final LongMap toRepeat = new LongMap();

    /** For each corrected key, the position of the last row that was sent before. */
    private final LongMap lastSent = new LongMap();

    /** The position of a key's last new row, or of any row of it if the files have changed their order. */
    private final LongMap earlierRow = new LongMap();

    private final Set<String> outranked = new HashSet<>();
    private List<String> keys = List.of();

    /**
     * @param isReordered whether a rename has changed the order of files that were read
     * @param isComplete whether all files that gave rows are still there. If not, one that has gone may hold the winner.
     */
    Precedence(Collection<FileRead> reads, boolean isReordered, boolean isComplete, Notes notes) {
        this.notes = notes;
        this.isReordered = isReordered && isComplete;
        for (FileRead read : reads) {
            if (read.survey.start.isRewritten()
                    && read.file().source().find(Source.ON_REWRITE).isEmpty()) {
                Correction correction = new Correction(read.survey);
                corrections.put(read, correction);
                unsettledKeys.addAll(correction.unsettledKeys());
                removedKeys.addAll(correction.removedKeys());
            }
        }
        restoresAll = isComplete && corrections.values().stream().anyMatch(file -> file.missingRows() > 0);
    }

    /** Whether a winner may be in any file, and not only after the first new row. */
    boolean needsAllFiles() {
        return restoresAll || isReordered || !removedKeys.isEmpty() || !unsettledKeys.isEmpty();
    }

    /** Returns the reads that have rows to send. {@code reads} are in the order of the files, with the old rows that matter. */
    List<FileRead> judge(List<FileRead> reads, List<String> keyNames) {
        keys = keyNames;
        int last = reads.size() - 1;
        while (last >= 0 && removedKeys.isEmpty() && !hasSentRows(reads.get(last))) {
            last--;
        }
        BitSet repeating = new BitSet();
        for (int index = 0; index <= last; index++) {
            int at = index;
            FileRead read = reads.get(index);
            read.survey.scan((number, row, record) -> {
                int written = read.survey.keyHash(row);
                removedKeys.remove(written);
                long position = (long) at << NUMBER_BITS | number;
                if (!wasSent(read, number)) {
                    noteNew(key(record), position, corrections.containsKey(read));
                } else if (noteSent(key(record), position, unsettledKeys.contains(written), reads)) {
                    repeating.set(at);
                }
            });
            if (read.isReread || corrections.containsKey(read)) {
                read.judgeBy((number, record) -> verdict(read, (long) at << NUMBER_BITS | number, number, key(record)));
            }
        }
        reportRemoved();
        return IntStream.range(0, reads.size())
                .filter(index -> !reads.get(index).isReread || repeating.get(index))
                .mapToObj(reads::get)
                .toList();
    }

    private boolean hasSentRows(FileRead read) {
        Correction correction = corrections.get(read);
        return read.isReread || (correction != null && correction.hasUnchangedRows());
    }

    private boolean wasSent(FileRead read, long number) {
        Correction correction = corrections.get(read);
        return read.isReread || (correction != null && correction.isUnchanged(number));
    }

    private long key(ObjectNode record) {
        return KeySpellings.hash(record, keys);
    }

    private void noteNew(long key, long position, boolean isCorrection) {
        if (isCorrection) {
            lastSent.put(key, NOWHERE);
        } else {
            earlierRow.put(key, position);
        }
        if (toRepeat.get(key) != 0) {
            toRepeat.put(key, NOWHERE);
        }
    }

    /** Returns whether the row is to be repeated, as far as the rows before it say. */
    private boolean noteSent(long key, long position, boolean isUnsettled, List<FileRead> reads) {
        if (lastSent.get(key) != 0) {
            lastSent.put(key, position);
        }
        long earlier = earlierRow.get(key);
        FileRead read = reads.get((int) (position >> NUMBER_BITS));
        FileRead rival = earlier == 0 ? read : reads.get((int) (earlier >> NUMBER_BITS));
        boolean outranks = earlier >> NUMBER_BITS != position >> NUMBER_BITS && earlier != 0;
        if (outranks && toRepeat.get(key) <= 0 && !hasSentRows(rival)) {
            reportOutranked(rival.file(), read.file());
        }
        if (isReordered && earlier == 0) {
            earlierRow.put(key, position);
        }
        if (outranks || isUnsettled || (restoresAll && lastSent.get(key) == 0) || toRepeat.get(key) != 0) {
            toRepeat.put(key, position);
            return true;
        }
        return false;
    }

    private FileRead.Verdict verdict(FileRead read, long position, long number, long key) {
        if (wasSent(read, number)) {
            return toRepeat.get(key) == position ? FileRead.Verdict.REPEAT : FileRead.Verdict.HOLD_BACK;
        }
        return lastSent.get(key) > position ? FileRead.Verdict.HOLD_BACK : FileRead.Verdict.SEND;
    }

    private void reportOutranked(DataFile late, DataFile winner) {
        if (!outranked.add(late.name()) || late.source().find(Source.FILE_ORDER).isPresent()) {
            return;
        }
        String clash = late + " has new rows for keys that " + winner + " has too";
        if (FileOrder.mayFollow(late, winner)) {
            throw new ConfigException(
                    clash + ", and their names do not say which is the later; set 'file_order' to arrival or name.");
        }
        notes.notice(
                Notice.Kind.REREAD,
                0,
                clash + ", and that file wins, since its name comes later.",
                "If the last to arrive should win, set 'file_order' to arrival.");
    }

    private void reportRemoved() {
        corrections.forEach((read, correction) -> {
            long rows = correction.missingRows()
                    + correction.removedKeys().stream()
                            .filter(removedKeys::contains)
                            .count();
            if (rows > 0) {
                notes.notice(
                        Notice.Kind.STALE_ROWS,
                        rows,
                        read.file()
                                + " no longer has some of the rows that were loaded from it, and they stay in the table.",
                        "Refresh the stream to remove them, or set 'on_rewrite' to replace (remove such rows) or append (keep them).");
            }
        });
    }
}
