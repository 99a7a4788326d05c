package dev.singer4j.duckdb;

import dev.singer4j.sql.BulkLoader;
import dev.singer4j.sql.SqlTable;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/** Writes rows straight into DuckDB's vectors. */
final class AppenderLoader implements BulkLoader {
    private static final long MICROS_PER_SECOND = 1_000_000;
    private static final int BYTES_PER_VALUE = 16;
    private static final int MAX_HELD_BYTES = 32 << 20;

    private final DuckDBConnection connection;
    private final DuckDbDialect dialect;
    private final Map<SqlTable, int[]> layouts = new HashMap<>();
    private final Map<SqlTable, DuckDBAppender> open = new LinkedHashMap<>();
    private long heldBytes;

    AppenderLoader(DuckDBConnection connection, DuckDbDialect dialect) {
        this.connection = connection;
        this.dialect = dialect;
    }

    @Override
    public void insert(SqlTable table, List<Object[]> rows) throws SQLException {
        int[] layout = layout(table);
        DuckDBAppender appender = appender(table);
        for (Object[] row : rows) {
            appender.beginRow();
            for (int index : layout) {
                if (index < 0) {
                    appender.appendDefault();
                } else {
                    append(appender, row[index]);
                }
            }
            appender.endRow();
        }
        if (heldBytes > MAX_HELD_BYTES) {
            flush();
        }
    }

    private DuckDBAppender appender(SqlTable table) throws SQLException {
        DuckDBAppender appender = open.get(table);
        if (appender == null) {
            appender = connection.createAppender(
                    dialect.catalog(table.temporary()), dialect.schema(table.temporary()), table.name());
            // The engine's threads take turns, so the lock that this offers is not needed.
            appender.unsafeBreakThreadConfinement();
            open.put(table, appender);
        }
        return appender;
    }

    @Override
    public void flush() throws SQLException {
        // Closing would also write the rows, but hides any error.
        for (Map.Entry<SqlTable, DuckDBAppender> appender : open.entrySet()) {
            try {
                appender.getValue().flush();
            } catch (SQLException e) {
                // DuckDB does not say whose rows it refuses.
                throw new SQLException("In the table " + appender.getKey().name() + ": " + e.getMessage(), e);
            }
        }
        discard();
    }

    /** Whatever closing writes is rolled back with the transaction. */
    @Override
    public void discard() throws SQLException {
        for (DuckDBAppender appender : open.values()) {
            appender.close();
        }
        open.clear();
        heldBytes = 0;
    }

    /** An appender fills every column in the table's order. This gives each one's place in a row, or -1 for the user's own. */
    private int[] layout(SqlTable table) throws SQLException {
        int[] layout = layouts.get(table);
        if (layout == null) {
            List<String> ours = table.columnNames();
            layout = (table.temporary() ? ours : dialect.columnsOf(connection, table.name()))
                    .stream().mapToInt(ours::indexOf).toArray();
            layouts.put(table, layout);
        }
        return layout;
    }

    private void append(DuckDBAppender appender, @Nullable Object value) throws SQLException {
        heldBytes += BYTES_PER_VALUE;
        if (value == null) {
            appender.appendNull();
        } else if (value instanceof String text) {
            heldBytes += text.length();
            appender.append(text);
        } else if (value instanceof Long integer) {
            appender.append(integer.longValue());
        } else if (value instanceof Double number) {
            appender.append(number.doubleValue());
        } else if (value instanceof Boolean flag) {
            appender.append(flag.booleanValue());
        } else if (value instanceof Instant instant) {
            appender.appendEpochMicros(micros(instant));
        } else if (value instanceof LocalDateTime local) {
            appender.appendEpochMicros(micros(local.toInstant(ZoneOffset.UTC)));
        } else if (value instanceof LocalDate date) {
            appender.appendEpochDays((int) date.toEpochDay());
        } else if (value instanceof LocalTime time) {
            appender.appendDayMicros(time.toNanoOfDay() / 1000);
        } else {
            appender.append((BigDecimal) value);
        }
    }

    private static long micros(Instant instant) {
        return instant.getEpochSecond() * MICROS_PER_SECOND + instant.getNano() / 1000;
    }
}
