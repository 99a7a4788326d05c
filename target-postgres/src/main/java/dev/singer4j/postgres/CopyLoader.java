package dev.singer4j.postgres;

import dev.singer4j.sql.BulkLoader;
import dev.singer4j.sql.Dialect;
import dev.singer4j.sql.Jdbc;
import dev.singer4j.sql.SqlTable;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.postgresql.copy.CopyIn;
import org.postgresql.copy.CopyManager;

/**
 * Streams rows with COPY. One COPY stays open between batches, so that the server works while the next is encoded. The
 * rows of other tables wait, since starting a COPY costs the server as much as hundreds of rows.
 */
final class CopyLoader implements BulkLoader {
    private static final int MAX_WAITING_BYTES = 8 << 20;

    private record OpenCopy(SqlTable table, CopyIn copy) {}

    private final Connection connection;
    private final CopyManager copies;
    private final Dialect dialect;
    private final Set<SqlTable> analyzed = new HashSet<>();
    private final Map<SqlTable, CopyText> waiting = new LinkedHashMap<>();
    private long waitingBytes;
    private @Nullable OpenCopy open;

    CopyLoader(Connection connection, CopyManager copies, Dialect dialect) {
        this.connection = connection;
        this.copies = copies;
        this.dialect = dialect;
    }

    @Override
    public void insert(SqlTable table, List<Object[]> rows) throws SQLException {
        CopyText text = waiting.computeIfAbsent(table, first -> new CopyText());
        waitingBytes -= text.length();
        rows.forEach(text::add);
        if (open == null || open.table().equals(table)) {
            send(table, text);
        }
        waitingBytes += text.length();
        if (waitingBytes > MAX_WAITING_BYTES) {
            flush();
        }
    }

    private void send(SqlTable table, CopyText text) throws SQLException {
        if (open == null) {
            open = new OpenCopy(
                    table,
                    copies.copyIn("COPY " + name(table) + " (" + SqlTable.quote(table.columnNames()) + ") FROM STDIN"));
        }
        text.moveTo(open.copy());
    }

    private String name(SqlTable table) {
        return dialect.qualify(table.name(), table.temporary());
    }

    @Override
    public void flush() throws SQLException {
        endCopy();
        for (Map.Entry<SqlTable, CopyText> rows : waiting.entrySet()) {
            if (rows.getValue().length() > 0) {
                send(rows.getKey(), rows.getValue());
                endCopy();
            }
        }
        discard();
    }

    private void endCopy() throws SQLException {
        if (open == null) {
            return;
        }
        OpenCopy ending = open;
        open = null;
        try {
            ending.copy().endCopy();
        } catch (SQLException e) {
            throw ending.table().temporary()
                    ? e
                    : new SQLException(
                            e.getMessage() + ", in the table " + ending.table().name(), e.getSQLState(), e);
        }
        // Without statistics the planner may scan a whole table to join it with a few staged rows.
        if (ending.table().temporary() && analyzed.add(ending.table())) {
            Jdbc.execute(connection, "ANALYZE " + name(ending.table()));
        }
    }

    @Override
    public void discard() throws SQLException {
        OpenCopy ending = open;
        open = null;
        waiting.clear();
        waitingBytes = 0;
        if (ending != null && ending.copy().isActive()) {
            ending.copy().cancelCopy();
        }
    }
}
