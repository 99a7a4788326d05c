package dev.singer4j.tapsql;

import dev.singer4j.ExternalException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** A running query. It fetches a few megabytes at a time, however wide the rows are. */
final class Rows extends Spliterators.AbstractSpliterator<JsonNode[]> {
    private static final int FIRST_FETCH = 8;
    private static final int LARGEST_FETCH = 2048;
    private static final long FETCH_BYTES = 4 << 20;
    private static final int CELL_BYTES = 32;

    private final String stream;
    private final PreparedStatement statement;
    private final ResultSet result;
    private final Source.RowReader reader;
    private int fetchSize = FIRST_FETCH;
    private int fetched;
    private long bytes;
    private boolean ended;

    private Rows(String stream, Source source, PreparedStatement statement, List<Column> columns) throws SQLException {
        super(Long.MAX_VALUE, ORDERED | NONNULL);
        this.stream = stream;
        this.statement = statement;
        statement.setFetchSize(fetchSize);
        result = statement.executeQuery();
        reader = source.reader(result, columns);
    }

    /** The stream holds a connection until it is closed. */
    static Stream<JsonNode[]> stream(
            Database database, String stream, String sql, List<Object> parameters, List<Column> columns) {
        Connection connection = database.borrow();
        try {
            PreparedStatement statement = connection.prepareStatement(sql);
            for (int i = 0; i < parameters.size(); i++) {
                database.source().bind(statement, i + 1, parameters.get(i));
            }
            Rows rows = new Rows(stream, database.source(), statement, columns);
            return StreamSupport.stream(rows, false).onClose(() -> database.giveBack(connection, rows.ended));
        } catch (SQLException e) {
            database.giveBack(connection, false);
            throw failure(stream, e);
        }
    }

    private static ExternalException failure(String stream, SQLException cause) {
        return Database.failure("read stream '" + stream + "'", cause);
    }

    @Override
    public boolean tryAdvance(Consumer<? super JsonNode[]> action) {
        try {
            if (ended || !result.next()) {
                statement.close();
                ended = true;
                return false;
            }
            JsonNode[] row = reader.read();
            adjustFetch(row);
            action.accept(row);
            return true;
        } catch (SQLException e) {
            throw failure(stream, e);
        }
    }

    private void adjustFetch(JsonNode[] row) throws SQLException {
        for (JsonNode cell : row) {
            bytes += weigh(cell);
        }
        if (++fetched == fetchSize) {
            long fitting = FETCH_BYTES * fetched / Math.max(1, bytes);
            fetchSize = (int) Math.max(1, Math.min(fitting, Math.min(LARGEST_FETCH, 4L * fetchSize)));
            result.setFetchSize(fetchSize);
            fetched = 0;
            bytes = 0;
        }
    }

    private static long weigh(JsonNode cell) {
        if (cell instanceof StringNode text) {
            return CELL_BYTES + text.stringValue().length();
        }
        return cell instanceof ObjectNode || cell instanceof ArrayNode
                ? CELL_BYTES + cell.valueStream().mapToLong(Rows::weigh).sum()
                : CELL_BYTES;
    }
}
