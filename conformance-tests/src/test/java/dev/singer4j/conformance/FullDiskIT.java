package dev.singer4j.conformance;

import static dev.singer4j.conformance.Messages.json;
import static dev.singer4j.conformance.Messages.records;
import static dev.singer4j.conformance.Messages.schema;
import static dev.singer4j.conformance.Messages.state;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A limit on file size fails writes as a full disk does. */
class FullDiskIT {
    private static final String KEYLESS =
            schema("{'n':{'type':'integer'},'tags':{'type':'array','items':{'type':'string'}}}");

    static Stream<Function<Path, Store>> stores() {
        return Stream.of(SqliteStore::new, DuckDbStore::new, JsonlStore::new);
    }

    private static String rows(int from, int to) {
        Random random = new Random(from);
        Supplier<String> noise =
                () -> random.ints(125).mapToObj(HexFormat.of()::toHexDigits).collect(joining());
        return KEYLESS + "\n"
                + records(IntStream.range(from, to)
                        .mapToObj(n -> "{'n':" + n + ",'pad':'" + noise.get() + "'}")
                        .toArray(String[]::new))
                + "\n" + state("{'rows':" + to + "}");
    }

    @ParameterizedTest
    @MethodSource("stores")
    void aDestinationThatCouldNotBeCreatedBlocksNoLaterRun(Function<Path, Store> stores, @TempDir Path folder) {
        Store store = stores.apply(folder);
        Executables.write(folder.resolve("input"), rows(0, 20));
        store.shell("ulimit -f 8; $TARGET <input").failedNaming("Could not");
        assertThat(store.state()).isEmpty();
        store.load(rows(0, 20));
        assertThat(store.contents("t")).hasSize(20);
    }

    @Test
    void aStreamThatFindsNoRoomInTmpdirIsLeftForTheNextRun(@TempDir Path folder) {
        SqliteStore store = new SqliteStore(folder);
        SourceDatabase source = SourceDatabase.of("sqlite", folder);
        source.execute(
                "CREATE TABLE a AS SELECT i, hex(zeroblob(500)) AS pad FROM " + SourceDatabase.numbers(9000),
                "CREATE TABLE b AS SELECT 1 AS i");
        source.configure("");
        String sync = "(ulimit -f %s; tap-sql --config tap.json --state <($TARGET --print-state)) | $TARGET";
        Result full = store.shell(sync.formatted(2000));
        assertThat(full.exit()).isEqualTo(1);
        assertThat(full.err()).containsPattern("ERROR tap-sql: Could not write .*TMPDIR");
        store.shell(sync.formatted("unlimited")).succeeded();
        assertThat(store.value("SELECT count(*), (SELECT count(*) FROM b) FROM a"))
                .isEqualTo("9000|1");
    }

    @ParameterizedTest
    @MethodSource("stores")
    void aFailedWriteLeavesRowsAndStateInAgreement(Function<Path, Store> stores, @TempDir Path folder) {
        Store store = stores.apply(folder);
        store.load(rows(0, 3000));
        // The first outgrows any file; with JSON Lines, the second fits its spool but not the file that it is appended
        // to.
        for (int more : store instanceof JsonlStore ? List.of(9000, 2000) : List.of(9000)) {
            Executables.write(folder.resolve("input"), rows(3000, 3000 + more));
            assertThat(store.shell("ulimit -f 4000; $TARGET <input")
                            .failedNaming("Could not")
                            .out())
                    .isEmpty();
            assertThat(store.state()).isEqualTo(json("{'rows':3000}"));
            assertThat(store.contents("t")).hasSize(3000);
        }
        store.load(rows(3000, 3010));
        assertThat(store.contents("t")).hasSize(3010);
    }
}
