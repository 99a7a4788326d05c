package dev.singer4j.simulation;

import dev.singer4j.simulation.api.ApiSource;
import dev.singer4j.simulation.database.DatabaseSource;
import dev.singer4j.simulation.database.MariaDbDatabase;
import dev.singer4j.simulation.database.PostgresDatabase;
import dev.singer4j.simulation.database.SqliteDatabase;
import dev.singer4j.simulation.files.FileSource;
import dev.singer4j.simulation.model.Month;
import dev.singer4j.simulation.model.Server;
import dev.singer4j.simulation.model.Source;
import dev.singer4j.simulation.oracle.Destination;
import dev.singer4j.simulation.oracle.DuckDbDestination;
import dev.singer4j.simulation.oracle.PostgresDestination;
import dev.singer4j.simulation.oracle.SqliteDestination;
import dev.singer4j.simulation.run.Mode;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * The source, destination and mode of a seed. The three lists have lengths with no common factor, so that a few seeds in a row
 * have every entry, and 105 have every combination.
 */
record Setup(Choice<Source> source, Choice<Destination> destination, Mode mode) {
    interface Maker<T> {
        T make(Month month) throws Exception;
    }

    record Choice<T>(String name, Optional<Server> server, Maker<T> maker) {
        Choice(String name, Maker<T> maker) {
            this(name, Optional.empty(), maker);
        }

        Choice(String name, Server server, Maker<T> maker) {
            this(name, Optional.of(server), maker);
        }

        private Choice<T> or(Choice<T> fallback) {
            return server.map(Server::isThere).orElse(true) ? this : fallback;
        }
    }

    private static final Choice<Source> FILES = new Choice<>("files", FileSource::new);
    private static final Choice<Source> API = new Choice<>("an API", ApiSource::new);
    private static final Choice<Source> FROM_SQLITE =
            new Choice<>("SQLite", month -> new DatabaseSource(month, new SqliteDatabase(month)));
    private static final List<Choice<Source>> SOURCES = List.of(
            FROM_SQLITE,
            new Choice<>(
                    "PostgreSQL", Server.POSTGRESQL, month -> new DatabaseSource(month, new PostgresDatabase(month))),
            FILES,
            API,
            new Choice<>("MariaDB", Server.MARIADB, month -> new DatabaseSource(month, new MariaDbDatabase(month))),
            FILES,
            API);

    private static final Choice<Destination> TO_SQLITE =
            new Choice<>("SQLite", month -> new SqliteDestination(month.folder()));
    private static final List<Choice<Destination>> DESTINATIONS = List.of(
            TO_SQLITE,
            new Choice<>("DuckDB", month -> new DuckDbDestination(month.folder())),
            new Choice<>("PostgreSQL", Server.POSTGRESQL, month -> new PostgresDestination()));

    private static final List<Mode> MODES =
            List.of(Mode.PIPE, Mode.RUNNER, Mode.RUNNER_WITH_A_TAP_PROCESS, Mode.PIPE, Mode.RUNNER);

    static Setup of(long seed) {
        return new Setup(
                entry(SOURCES, seed).or(FROM_SQLITE), entry(DESTINATIONS, seed).or(TO_SQLITE), entry(MODES, seed));
    }

    private static <T> T entry(List<T> list, long seed) {
        return list.get(Math.floorMod(seed, list.size()));
    }

    @Override
    public String toString() {
        return source.name() + " to " + destination.name() + ", "
                + mode.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
