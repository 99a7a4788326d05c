package dev.singer4j.tapsql;

import java.util.Set;

/**
 * The transactions that are open in a database, and that may yet commit rows.
 *
 * @param open a name for each, which lasts as long as it does
 * @param snapshot the moment, for {@link Source#committedSince}; empty where there is no such thing
 */
record Activity(Set<String> open, String snapshot) {
    /** The start of the name of a transaction that awaits a two-phase commit. It had another name before. */
    static final String PREPARED = "prepared ";
}
