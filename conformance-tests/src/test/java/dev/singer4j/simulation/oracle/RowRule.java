package dev.singer4j.simulation.oracle;

import dev.singer4j.simulation.model.Row;
import java.util.List;
import java.util.Set;

/** What a load method promises of a table's live rows. It remembers what it has found there, for rows that a run cannot see. */
interface RowRule {
    List<String> differences(Window window, List<Row> stored);

    /** Forgets the remembered values of all other columns, since nothing is promised of them any more. */
    void keepOnly(Set<String> columns);
}
