package dev.singer4j.tapsql;

import dev.singer4j.ExternalException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Lends out connections, one to each read, and keeps those that came back clean. Safe for use by several threads. */
final class Database implements AutoCloseable {
    /** Some work on a connection. */
    interface Question<T> {
        T ask(Connection connection) throws SQLException;
    }

    private final Source source;
    private final Queue<Connection> idle = new ConcurrentLinkedQueue<>();

    Database(Source source) {
        this.source = source;
    }

    Source source() {
        return source;
    }

    /** {@code action} completes "Could not ...". */
    <T> T ask(String action, Question<T> question) {
        Connection connection = borrow();
        boolean clean = false;
        try {
            T answer = question.ask(connection);
            clean = true;
            return answer;
        } catch (SQLException e) {
            throw failure(action, e);
        } finally {
            giveBack(connection, clean);
        }
    }

    Connection borrow() {
        Connection kept = idle.poll();
        Connection connection = kept == null ? connect() : kept;
        try {
            source.begin(connection);
            return connection;
        } catch (SQLException e) {
            giveBack(connection, false);
            if (kept == null) {
                throw failure("start reading the database", e);
            }
            // The server may have closed it while it was idle.
            return borrow();
        }
    }

    private Connection connect() {
        try {
            return source.connect();
        } catch (SQLException e) {
            throw failure("connect to the database that 'url', 'user' and 'password' describe", e);
        }
    }

    void giveBack(Connection connection, boolean clean) {
        try {
            if (clean) {
                connection.rollback();
                idle.add(connection);
            } else {
                source.disconnect(connection);
            }
        } catch (SQLException e) {
            // Nothing was written, so nothing is lost with the connection.
            if (clean) {
                giveBack(connection, false);
            }
        }
    }

    static ExternalException failure(String action, SQLException cause) {
        String reason = String.valueOf(cause.getMessage())
                .lines()
                .findFirst()
                .orElse("")
                .replaceFirst("^(ERROR: |FATAL: |\\(conn=\\d+\\) )", "")
                .replaceFirst("\\.$", "");
        return new ExternalException("Could not " + action + ": " + reason + ".", cause);
    }

    @Override
    public void close() {
        for (Connection connection = idle.poll(); connection != null; connection = idle.poll()) {
            giveBack(connection, false);
        }
    }
}
