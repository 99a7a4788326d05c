package dev.singer4j.benchmarks;

/** tap-sql reading the flat records from a table. */
final class SqlCases {
    private SqlCases() {}

    /** Reads the table that another case's command fills. */
    private static Cases.Case reading(String name, Cases.Case filling, String config) {
        return Cases.reading(
                name,
                String.join("\n", filling.setUp(), filling.command(), "echo '" + config + "' >tap.json"),
                "tap-sql",
                filling.expectedRows());
    }

    static Cases.Case sqlite(Cases.Case filling) {
        return reading("sql-sqlite-flat", filling, "{\"url\": \"sqlite:out/db.db\"}");
    }

    /** The first read after a load would also have to mark every row as committed. */
    static Cases.Case postgres(Cases.Case filling) {
        Cases.Case vacuumed = new Cases.Case(
                filling.name(),
                filling.setUp(),
                filling.command() + " -c 'VACUUM ANALYZE bench.events' -c CHECKPOINT",
                filling.count(),
                filling.expectedRows());
        return reading(
                "sql-postgres-flat",
                vacuumed,
                "{\"tables\": \"bench.events\", \"url\": \"'\"$SINGER_TEST_POSTGRES\"'\"}");
    }
}
