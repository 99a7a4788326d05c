package dev.singer4j.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.singer4j.sql.BulkLoader;
import dev.singer4j.sql.Dialect;
import dev.singer4j.sql.Encodings;
import dev.singer4j.sql.Jdbc;
import dev.singer4j.sql.SqlTable;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.temporal.Temporal;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.postgresql.copy.CopyIn;
import org.postgresql.copy.CopyManager;

/** Streams rows with COPY. A COPY stays open between batches, so the server works on one while the next is encoded. */
final class CopyLoader implements BulkLoader {
    private static final int SEND_BYTES = 1 << 16;

    private record OpenCopy(SqlTable table, CopyIn copy) {}

    private final Connection connection;
    private final CopyManager copies;
    private final Dialect dialect;
    private final Set<SqlTable> analyzed = new HashSet<>();
    private byte[] buffer = new byte[2 * SEND_BYTES];
    private int length;
    private @Nullable OpenCopy open;

    CopyLoader(Connection connection, CopyManager copies, Dialect dialect) {
        this.connection = connection;
        this.copies = copies;
        this.dialect = dialect;
    }

    @Override
    public void insert(SqlTable table, List<Object[]> rows) throws SQLException {
        if (open == null || !open.table().equals(table)) {
            flush();
            open = new OpenCopy(
                    table,
                    copies.copyIn("COPY " + name(table) + " (" + SqlTable.quote(table.columnNames()) + ") FROM STDIN"));
        }
        for (Object[] row : rows) {
            for (Object value : row) {
                write(value);
            }
            buffer[length - 1] = '\n';
            if (length >= SEND_BYTES) {
                send(open.copy());
            }
        }
        send(open.copy());
    }

    private String name(SqlTable table) {
        return dialect.qualify(table.name(), table.temporary());
    }

    /** Writes a value in COPY's text format, and a tab. */
    private void write(@Nullable Object value) {
        byte[] bytes = (value == null
                        ? "\\N"
                        : value instanceof Temporal ? Encodings.toIsoText(value) : value.toString())
                .getBytes(UTF_8);
        if (length + 2 * bytes.length + 1 > buffer.length) {
            buffer = Arrays.copyOf(buffer, length + 2 * bytes.length + SEND_BYTES);
        }
        if (value instanceof String) {
            writeEscaped(bytes);
        } else {
            System.arraycopy(bytes, 0, buffer, length, bytes.length);
            length += bytes.length;
        }
        buffer[length++] = '\t';
    }

    private void writeEscaped(byte[] text) {
        byte[] out = buffer;
        int end = length;
        for (byte next : text) {
            if (next == '\\' || next == '\t' || next == '\n' || next == '\r') {
                out[end++] = '\\';
                out[end++] = (byte) (next == '\t' ? 't' : next == '\n' ? 'n' : next == '\r' ? 'r' : '\\');
            } else {
                out[end++] = next;
            }
        }
        length = end;
    }

    private void send(CopyIn copy) throws SQLException {
        if (length > 0) {
            copy.writeToCopy(buffer, 0, length);
            length = 0;
        }
    }

    @Override
    public void flush() throws SQLException {
        if (open != null) {
            OpenCopy ending = open;
            open = null;
            try {
                ending.copy().endCopy();
            } catch (SQLException e) {
                throw new SQLException(
                        e.getMessage() + ", in the table " + ending.table().name(), e.getSQLState(), e);
            }
            // Without statistics the planner may scan a whole table to join it with a few staged rows.
            if (ending.table().temporary() && analyzed.add(ending.table())) {
                Jdbc.execute(connection, "ANALYZE " + name(ending.table()));
            }
        }
    }

    @Override
    public void discard() throws SQLException {
        OpenCopy ending = open;
        open = null;
        length = 0;
        if (ending != null && ending.copy().isActive()) {
            ending.copy().cancelCopy();
        }
    }
}
