package dev.singer4j.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Writes what {@link ReleaseUpgradeIT} goes on from. No build runs it; {@code release-0.1/README.md} has the command. */
class MakeReleaseFixtures {
    /** Passes on a tap's messages up to the first STATE after a stream's records, and gives the target time to commit them. */
    private static final String CUT = """
            cut() {
              $2 --config $1.yml --state <(target $1 --print-state) >all.singer
              { sed "/RECORD.*\\"stream\\":\\"$3\\"/,\\$ { /\\"STATE\\"/q }" all.singer; sleep 8; } | target $1 || true
            }""";

    @ParameterizedTest
    @ValueSource(strings = {"sqlite", "duckdb", "postgres", "jsonl"})
    void make(String kind, @TempDir Path folder) throws IOException {
        assertThat(ReleaseProject.HAS_POSTGRES).as("a PostgreSQL server").isTrue();
        try (Store store = Store.of(kind, folder);
                ReleaseProject project = new ReleaseProject(store, Path.of(System.getProperty("release.bin")))) {
            project.begin(1);
            if (store instanceof JsonlStore) {
                project.run(ReleaseProject.RUN_FOLDER).succeeded();
            } else {
                project.run("singer run " + ReleaseProject.PLAIN + " " + ReleaseProject.SHARING)
                        .succeeded();
                project.run(ReleaseProject.RUN_SHARDS).succeeded();
                project.run(
                                CUT,
                                "cut cut_file tap-csv cut_long",
                                "cut cut_shop tap-orders-sim cut_orders",
                                "cut cut_table tap-sql parts")
                        .succeeded();
                // A first run without keys is a snapshot, which commits only whole.
                project.run(
                                "sed 's/FROM sales/& LIMIT 1/' cut_cursor.yml >first.yml",
                                "tap-sql --config first.yml | target cut_cursor")
                        .succeeded();
                project.run(CUT, "cut cut_cursor tap-sql cut_sales", "cut cut_api tap-rest cut_clicks")
                        .succeeded();
            }
            if (store instanceof PostgresStore postgres) {
                project.run("pg_dump --no-owner --no-privileges --inserts -n " + postgres.schema + " '" + postgres.url
                                + "' | sed -e '/^--/d;/^$/d;/^\\\\/d' -e s/" + postgres.schema + "/"
                                + ReleaseProject.SCHEMA + "/g >dump.sql")
                        .succeeded();
            }
            project.run("tar --owner=0 --group=0 --numeric-owner --ignore-failed-read -czf '"
                            + ReleaseProject.FIXTURES.resolve(kind + ".tar.gz")
                            + "' .singer tokens test.db test.duckdb dump.sql out outside.jsonl")
                    .succeeded();
        }
    }
}
