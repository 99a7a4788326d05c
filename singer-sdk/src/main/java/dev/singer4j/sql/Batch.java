package dev.singer4j.sql;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The rows of one stream that are written together. */
final class Batch {
    /** Rows that meet no stored key. They are written first; a later record of the same key is among the changes. */
    final Inserts inserts = new Inserts();

    final List<Change> changes = new ArrayList<>();

    /** Keys whose records were rejected, and which therefore still count as present. */
    final List<Change> rejected = new ArrayList<>();

    /** Values of the {@code merge_key}. */
    final Set<Key> groups = new HashSet<>();

    boolean isEmpty() {
        return inserts.isEmpty() && changes.isEmpty() && rejected.isEmpty();
    }
}
