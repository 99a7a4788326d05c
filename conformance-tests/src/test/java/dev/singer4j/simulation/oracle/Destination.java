package dev.singer4j.simulation.oracle;

import dev.singer4j.simulation.model.Kind;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;

/** A fresh database for one of the targets. */
public interface Destination extends AutoCloseable {
    /** The executable's name. */
    String target();

    /** The settings that say where to load. */
    Map<String, Object> location();

    /** Connects once the last load has let go. Empty if no load has made the database yet. */
    Optional<Connection> connect(boolean writing) throws SQLException;

    /** A pattern for the names of the column types that are right for a kind. */
    String typesOf(Kind kind);

    @Override
    default void close() throws SQLException {}
}
