package dev.singer4j.tapsql;

import dev.singer4j.ConfigException;
import dev.singer4j.ExternalException;
import dev.singer4j.SingerException;
import dev.singer4j.internal.SqlErrors;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Lends out connections, one to each read, and keeps those that came back clean. Safe for use by several threads. */
final class Database implements AutoCloseable {
    /** Some work on a connection. */
    interface Question<T> {
        T ask(Connection connection) throws SQLException;
    }

    /** Most transactions end within this. */
    private static final Duration PATIENCE = Duration.ofSeconds(1);

    private static final Duration PAUSE = Duration.ofMillis(20);

    private final Source source;
    private final Queue<Connection> idle = new ConcurrentLinkedQueue<>();

    /** The transactions that have been waited for in vain. */
    private final Set<String> lasting = new HashSet<>();

    private volatile @Nullable ConfigException refusal;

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

    /**
     * The transactions that are open now and, if {@code waits}, still are a moment later. Empty if this user cannot see them.
     *
     * @param known those that are not worth waiting for
     */
    synchronized Optional<Activity> lastingActivity(Collection<String> known, boolean waits) {
        lasting.addAll(known);
        long deadline = System.nanoTime() + (waits ? PATIENCE.toNanos() : 0);
        Optional<Activity> latest = activity();
        Set<String> open = new HashSet<>(latest.map(Activity::open).orElse(Set.of()));
        while (latest.isPresent() && !lasting.containsAll(open) && System.nanoTime() - deadline < 0) {
            LockSupport.parkNanos(PAUSE.toNanos());
            latest = activity();
            latest.ifPresent(now -> {
                // One that has been prepared since is the same under another name.
                now.open().stream()
                        .filter(name -> name.startsWith(Activity.PREPARED))
                        .forEach(open::add);
                open.retainAll(now.open());
            });
        }
        lasting.addAll(open);
        return latest.map(now -> new Activity(open, now.snapshot()));
    }

    private Optional<Activity> activity() {
        return ask("list the open transactions", connection -> {
            try {
                return source.activity(connection);
            } catch (SQLException e) {
                if (!connection.isValid((int) PATIENCE.toSeconds())) {
                    throw e;
                }
                return Optional.empty();
            }
        });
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
        ConfigException refused = refusal;
        if (refused != null) {
            throw refused;
        }
        String action = "connect to the database that 'url', 'user' and 'password' describe";
        try {
            return source.connect();
        } catch (SQLException e) {
            if (SqlErrors.isRefusedLogin(e)) {
                refused = new ConfigException("Could not " + action + ": " + SqlErrors.reason(e) + ".", e);
                refusal = refused;
                throw refused;
            }
            throw failure(action, e);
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

    SingerException failure(String action, SQLException cause) {
        String message = "Could not " + action + ": " + SqlErrors.reason(cause);
        return source.remedy(cause)
                .<SingerException>map(remedy -> new ConfigException(message + "; " + remedy + ".", cause))
                .orElseGet(() -> new ExternalException(message + ".", cause));
    }

    @Override
    public void close() {
        for (Connection connection = idle.poll(); connection != null; connection = idle.poll()) {
            giveBack(connection, false);
        }
    }
}
