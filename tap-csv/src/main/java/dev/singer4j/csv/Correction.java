package dev.singer4j.csv;

import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** How a rewritten file with keys differs from what it has sent. Without hashes of those rows, all of its rows count as new. */
final class Correction {
    private final BitSet unchanged = new BitSet();
    private final Set<Integer> removedKeys = new HashSet<>();

    /** Keys whose last row in the file has gone or moved, so that a row which was sent before may win again. */
    private final Set<Integer> unsettledKeys = new HashSet<>();

    private final long missingRows;

    Correction(FileSurvey survey) {
        FileMark before = survey.start.replaced().orElseThrow();
        boolean isKnown = before.hashes().size() == before.rows();
        missingRows = isKnown ? 0 : Math.max(0, before.rows() - survey.rows());
        if (isKnown) {
            compare(survey, before.hashes().toArray(before.hashes().size()));
        }
    }

    private void compare(FileSurvey survey, long[] sent) {
        Map<Long, Integer> counts = new HashMap<>();
        Map<Integer, Long> lastSent = new HashMap<>();
        // A heading or a bad row has no hash.
        Arrays.stream(sent).filter(hash -> hash != 0).forEach(hash -> {
            counts.merge(hash, 1, Integer::sum);
            lastSent.put(RowHashes.keyOf(hash), hash);
        });
        removedKeys.addAll(lastSent.keySet());
        TableLayout layout = survey.start.parsed().layout;
        try (Rows rows = survey.start.newRows()) {
            Row row = rows.next();
            for (int number = 1; row != null && number <= survey.rows(); number++, row = rows.next()) {
                int key = survey.keyHash(row);
                long hash = RowHashes.of(key, row.hash() + layout.hash());
                removedKeys.remove(key);
                unsettledKeys.remove(key);
                if (counts.getOrDefault(hash, 0) > 0) {
                    counts.merge(hash, -1, Integer::sum);
                    unchanged.set(number);
                    if (lastSent.getOrDefault(key, hash) != hash) {
                        unsettledKeys.add(key);
                    }
                }
            }
        } catch (IOException e) {
            throw survey.start.file().unreadable(e);
        }
        // A file that keeps few of its keys is the next batch under the old name, which undoes nothing.
        if (removedKeys.size() <= Math.max(1, lastSent.size() / 2)) {
            unsettledKeys.addAll(removedKeys);
        }
    }

    boolean hasUnchangedRows() {
        return !unchanged.isEmpty();
    }

    boolean isUnchanged(long number) {
        return number <= Integer.MAX_VALUE && unchanged.get((int) number);
    }

    /** As {@link FileSurvey#keyHash} gives them. */
    Set<Integer> removedKeys() {
        return removedKeys;
    }

    Set<Integer> unsettledKeys() {
        return unsettledKeys;
    }

    /** How many rows the file has lost at least, where nothing says which. */
    long missingRows() {
        return missingRows;
    }
}
