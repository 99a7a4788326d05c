package dev.singer4j.sql;

import java.util.Set;

/**
 * A database's limits and habits.
 *
 * @param reservedColumns names that a column may not have
 * @param reservedTablePrefix what a table's name may not start with
 * @param changeBatchBytes roughly how much row data to merge with stored rows at once
 * @param usesIndexes whether keys and look-ups are backed by indexes
 * @param begin the statement that starts a transaction for writing
 * @param truncate the start of a statement that empties a temporary table
 */
public record Capabilities(
        int maxColumns,
        int maxNameBytes,
        Set<String> reservedColumns,
        String reservedTablePrefix,
        int changeBatchBytes,
        boolean usesIndexes,
        String begin,
        String truncate) {}
