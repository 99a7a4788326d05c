package dev.singer4j.benchmarks;

/** tap-sql reading the flat records from a table. The output is counted in a second, untimed run. */
final class SqlCases {
    private static final String TAP = "tap-sql --config tap.json";

    private SqlCases() {}

    /** Reads the table that another case's command fills. */
    private static Cases.Case reading(String name, Cases.Case filling, String config) {
        return new Cases.Case(
                name,
                String.join("\n", filling.setUp(), filling.command(), "echo '" + config + "' >tap.json"),
                TAP + " >/dev/null",
                TAP + " | grep -c '^{\"type\":\"RECORD\"'",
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
