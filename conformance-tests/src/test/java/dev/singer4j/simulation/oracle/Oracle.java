package dev.singer4j.simulation.oracle;

import dev.singer4j.simulation.model.Queries;
import dev.singer4j.simulation.model.Snapshot;
import dev.singer4j.simulation.model.Stream;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Compares the destination with what the source offered, as far as each stream's method can see. It reads by plain JDBC. */
public final class Oracle {
    private static final int SHOWN_FOR_A_STREAM = 6;

    private final Destination destination;
    private final Map<Stream, Expectation> expectations = new HashMap<>();

    public Oracle(Destination destination) {
        this.destination = destination;
    }

    /**
     * The differences after a run, of which there should be none.
     *
     * @param offers each stream as the run began, and after each change during it
     * @param complete whether the run had to load a stream. If not, each row may be as it was, or as it should become.
     */
    public List<String> differences(Map<Stream, List<Snapshot>> offers, Predicate<Stream> complete)
            throws SQLException {
        List<String> report = new ArrayList<>();
        try (Connection connection = destination.connect(false).orElse(null)) {
            for (Stream stream : offers.keySet()) {
                List<Snapshot> offered = offers.get(stream);
                List<String> differences = expectations
                        .computeIfAbsent(stream, key -> new Expectation(stream, destination))
                        .differences(
                                offered,
                                complete.test(stream) && !offered.isEmpty(),
                                connection == null ? StoredTable.ABSENT : StoredTable.read(connection, stream));
                if (!differences.isEmpty()) {
                    report.add(stream + " has " + differences.size() + " differences:");
                    differences.stream().limit(SHOWN_FOR_A_STREAM).forEach(line -> report.add("    " + line));
                }
            }
        }
        return report;
    }

    /** Drops a stream's tables, and expects nothing more of what they held. */
    public void dropTables(Stream stream) throws SQLException {
        expectations.remove(stream);
        try (Connection connection = destination.connect(true).orElse(null)) {
            for (String table : connection == null ? List.<String>of() : StoredTable.namesOf(connection, stream)) {
                Queries.execute(connection, "DROP TABLE " + table);
            }
        }
    }
}
