package dev.singer4j.sqlite;

import dev.singer4j.sql.BulkLoader;
import dev.singer4j.sql.Dialect;
import dev.singer4j.sql.Jdbc;
import dev.singer4j.sql.SqlTable;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Gathers rows whose keys come in no order in a temporary table, and writes them in key order. Otherwise each would cost a
 * page read and a page written, once the table has outgrown the cache.
 */
final class SortingLoader implements BulkLoader {
    /** Fewer rows out of order fit in the cache, and fewer rows between two flushes do not repay the copy. */
    private static final int WORTH_SORTING = 50_000;

    /** The same for a table whose keys are in an index of their own, of which far more fit in the cache. */
    private static final int WORTH_SORTING_BESIDE_AN_INDEX = 1_000_000;

    private static final String KEY_INDEX =
            "SELECT 1 FROM pragma_index_list(?, 'main'), pragma_table_list(?) t WHERE origin = 'pk' AND NOT t.wr";

    /** Smaller batches have large rows, whose copies cost more than their seeks. */
    private static final int SMALLEST_BATCH = 64;

    private static final int MAX_HELD_ROWS = 4_000_000;

    /** The primary key, unless a trigger or another unique index of the user's could depend on the order of arrival. */
    private static final String SORTABLE_KEY = """
        SELECT lower(name) FROM pragma_table_info(?, 'main')
        WHERE pk > 0 AND NOT EXISTS (SELECT 1 FROM main.sqlite_schema WHERE type = 'trigger')
          AND NOT EXISTS (SELECT 1 FROM pragma_index_list(?, 'main') WHERE "unique" AND origin <> 'pk')
        ORDER BY pk""";

    private final Connection connection;
    private final Dialect dialect;
    private final BulkLoader direct;
    private final Map<SqlTable, Intake> tables = new HashMap<>();
    private int stages;

    SortingLoader(Connection connection, Dialect dialect, BulkLoader direct) {
        this.connection = connection;
        this.dialect = dialect;
        this.direct = direct;
    }

    @Override
    public void insert(SqlTable table, List<Object[]> rows) throws SQLException {
        if (table.temporary() || !intake(table).hold(rows, false)) {
            direct.insert(table, rows);
        }
    }

    @Override
    public boolean upsert(SqlTable table, List<String> keys, List<Object[]> rows) throws SQLException {
        Intake intake = intake(table);
        if (Set.copyOf(keys).equals(Set.copyOf(intake.keys)) && intake.hold(rows, true)) {
            return true;
        }
        intake.flush();
        return direct.upsert(table, keys, rows);
    }

    private Intake intake(SqlTable table) throws SQLException {
        Intake intake = tables.get(table);
        if (intake == null) {
            intake = new Intake(
                    table,
                    Jdbc.texts(connection, SORTABLE_KEY, table.name(), table.name()),
                    Jdbc.texts(connection, KEY_INDEX, table.name(), table.name())
                                    .isEmpty()
                            ? WORTH_SORTING
                            : WORTH_SORTING_BESIDE_AN_INDEX);
            tables.put(table, intake);
        }
        return intake;
    }

    @Override
    public void flush() throws SQLException {
        for (Intake intake : tables.values()) {
            intake.flush();
        }
    }

    @Override
    public void discard() throws SQLException {
        tables.clear();
        direct.discard();
    }

    /** One table's rows on their way in. */
    private final class Intake {
        private final SqlTable table;
        private final List<String> keys;
        private final int[] places;
        private final int threshold;
        private @Nullable SqlTable stage;
        private @Nullable Object lastKey;
        private long disordered;
        private int held;
        private boolean overwrites;

        Intake(SqlTable table, List<String> primaryKey, int threshold) {
            this.threshold = threshold;
            this.table = table;
            keys = table.columnNames().containsAll(primaryKey) ? primaryKey : List.of();
            places = keys.stream().mapToInt(table.columnNames()::indexOf).toArray();
        }

        /** Once it holds a row it takes all until the next flush, so that the last arrival still wins. */
        boolean hold(List<Object[]> rows, boolean overwriting) throws SQLException {
            if (held == 0 && (keys.isEmpty() || rows.size() < SMALLEST_BATCH || countDisorder(rows) < threshold)) {
                return false;
            }
            direct.insert(stage(), rows);
            held += rows.size();
            overwrites |= overwriting;
            if (held >= MAX_HELD_ROWS) {
                flush();
            }
            return true;
        }

        /** A batch counts as a whole if a good part of its keys fall. */
        private long countDisorder(List<Object[]> rows) {
            int falls = 0;
            for (int i = 0; i < SMALLEST_BATCH; i++) {
                Object key = rows.get(i)[places[0]];
                boolean fell = key instanceof Long number
                        ? lastKey instanceof Long last && number < last
                        : key.toString().compareTo(String.valueOf(lastKey)) < 0;
                falls += fell ? 1 : 0;
                lastKey = key;
            }
            disordered += falls > SMALLEST_BATCH / 16 && falls < SMALLEST_BATCH * 3 / 4 ? rows.size() : 0;
            return disordered;
        }

        /** Its columns have no affinity, so values pass through unchanged. */
        private SqlTable stage() throws SQLException {
            if (stage == null) {
                stage = new SqlTable(
                        "_singer_sorting_" + ++stages,
                        true,
                        IntStream.range(0, table.columns().size())
                                .mapToObj(i -> new SqlTable.SqlColumn(
                                        "c" + i, table.columns().get(i).type()))
                                .toList());
                Jdbc.execute(
                        connection,
                        "CREATE TEMPORARY TABLE " + stage.name() + " (" + SqlTable.quote(stage.columnNames()) + ")");
            }
            return stage;
        }

        void flush() throws SQLException {
            if (held == 0) {
                return;
            }
            String source = dialect.qualify(stage().name(), true);
            Jdbc.execute(
                    connection,
                    "INSERT OR FAIL INTO " + dialect.qualify(table.name(), false) + " ("
                            + SqlTable.quote(table.columnNames())
                            + ") SELECT * FROM " + source + " WHERE true ORDER BY "
                            + Arrays.stream(places)
                                    .mapToObj(place -> "c" + place + ", ")
                                    .collect(Collectors.joining())
                            + "rowid" + (overwrites ? table.onConflict(keys) : ""));
            Jdbc.execute(connection, "DELETE FROM " + source);
            disordered = held < WORTH_SORTING ? 0 : disordered;
            held = 0;
            overwrites = false;
        }
    }
}
