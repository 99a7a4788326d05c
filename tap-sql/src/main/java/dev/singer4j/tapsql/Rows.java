package dev.singer4j.tapsql;

import dev.singer4j.internal.Threads;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** A running query. It fetches about a megabyte at a time, however wide the rows are, while earlier rows are being sent. */
final class Rows implements AutoCloseable {
    private static final int FIRST_FETCH = 8;
    private static final int LARGEST_FETCH = 2048;
    private static final long FETCH_BYTES = 1 << 20;
    private static final int FETCHES_AHEAD = 2;
    private static final long CELL_BYTES = 32;

    private final Database database;
    private final Connection connection;
    private final PreparedStatement statement;
    private final ResultSet result;
    private final Source.RowReader reader;
    private final Deque<Future<List<JsonNode[]>>> ahead = new ArrayDeque<>();
    private final ExecutorService fetcher = Executors.newSingleThreadExecutor(Threads.named("tap-sql-fetch"));
    private int fetchSize = FIRST_FETCH;
    private boolean ended;
    private volatile boolean stopped;

    private Rows(Database database, Connection connection, PreparedStatement statement, List<Column> columns)
            throws SQLException {
        this.database = database;
        this.connection = connection;
        this.statement = statement;
        statement.setFetchSize(fetchSize);
        result = statement.executeQuery();
        reader = database.source().reader(result, columns);
    }

    /** The stream holds a connection until it is closed. */
    static Stream<JsonNode[]> stream(
            Database database, String stream, String sql, List<Object> parameters, List<Column> columns) {
        String action = "read stream '" + stream + "'";
        Connection connection = database.borrow();
        try {
            PreparedStatement statement = connection.prepareStatement(sql);
            for (int i = 0; i < parameters.size(); i++) {
                database.source().bind(statement, i + 1, parameters.get(i));
            }
            Rows rows = new Rows(database, connection, statement, columns);
            return Stream.iterate(List.<JsonNode[]>of(), batch -> rows.next(action))
                    .skip(1)
                    .takeWhile(batch -> !batch.isEmpty())
                    .<JsonNode[]>mapMulti(List::forEach)
                    .onClose(rows::close);
        } catch (SQLException e) {
            database.giveBack(connection, false);
            throw database.failure(action, e);
        }
    }

    /** Empty at the end. */
    private List<JsonNode[]> next(String action) {
        while (ahead.size() <= FETCHES_AHEAD) {
            ahead.add(fetcher.submit(() -> {
                try {
                    return fetch();
                } catch (SQLException e) {
                    throw database.failure(action, e);
                }
            }));
        }
        return Threads.await(ahead.remove()::get);
    }

    private List<JsonNode[]> fetch() throws SQLException {
        List<JsonNode[]> batch = new ArrayList<>(fetchSize);
        long bytes = 1;
        // The rows may be much wider than those that the size was chosen by.
        while (batch.size() < fetchSize && bytes < 2 * FETCH_BYTES && !stopped && !ended) {
            if (result.next()) {
                JsonNode[] row = reader.read();
                batch.add(row);
                for (JsonNode cell : row) {
                    bytes += weigh(cell);
                }
            } else {
                statement.close();
                ended = true;
            }
        }
        if (!stopped && !ended) {
            fetchSize = (int)
                    Math.max(1, Math.min(FETCH_BYTES * batch.size() / bytes, Math.min(LARGEST_FETCH, 4L * fetchSize)));
            result.setFetchSize(fetchSize);
        }
        return batch;
    }

    private static long weigh(JsonNode cell) {
        if (cell instanceof StringNode text) {
            return CELL_BYTES + text.stringValue().length();
        }
        return cell instanceof ObjectNode || cell instanceof ArrayNode
                ? CELL_BYTES + cell.valueStream().mapToLong(Rows::weigh).sum()
                : CELL_BYTES;
    }

    @Override
    public void close() {
        stopped = true;
        try {
            Threads.await(fetcher.submit(() -> database.giveBack(connection, ended))::get);
        } finally {
            fetcher.shutdown();
        }
    }
}
