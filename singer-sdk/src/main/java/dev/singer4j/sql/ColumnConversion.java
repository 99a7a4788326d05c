package dev.singer4j.sql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.singer4j.sql.SqlTable.SqlColumn;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Moves a field's stored values into its plain column, as far as they fit. Each distinct value is converted here, by the
 * rules for any value, since the casts of databases round and differ.
 */
final class ColumnConversion {
    private static final int PAGE_VALUES = 5_000;
    private static final SqlColumn NUMBER = new SqlColumn("n", ColumnType.INTEGER);
    private static final String SCRATCH = Naming.BOOKKEEPING + "converting";

    /** One column's distinct values, and by their numbers what becomes of those that the plain column can show. */
    private record Mapping(SqlTable values, SqlTable converted, boolean lossless) {}

    private final Database db;
    private final Table table;
    private final Column base;
    private final Column wanted;
    private final Map<Column, Mapping> mappings = new LinkedHashMap<>();

    /** Works out, without changing the table, what the values become in a column of this type. */
    ColumnConversion(Database db, Table table, Column base, ColumnType type) {
        this.db = db;
        this.table = table;
        this.base = base;
        boolean retypes = !type.equals(base.type);
        wanted = retypes ? new Column(base.name, base.role, base.path, base.index, type, db.dialect()) : base;
        for (Column column : table.slot(base.path).columns) {
            if (retypes || !column.equals(base)) {
                mappings.put(column, map(column, retypes));
            }
        }
    }

    private Mapping map(Column column, boolean retypes) {
        SqlTable values = db.temporaryTable(List.of(NUMBER, new SqlColumn("v", column.type)));
        SqlTable converted = db.temporaryTable(
                List.of(NUMBER, new SqlColumn("v", wanted.type), new SqlColumn("exact", ColumnType.INTEGER)));
        long count = db.execute("INSERT INTO " + db.name(values)
                + " SELECT row_number() OVER (), v FROM (SELECT DISTINCT " + SqlTable.quote(column.name) + " AS v FROM "
                + db.name(table.name) + " WHERE " + holdsValue(column) + ") d");
        db.index(values.name(), List.of(NUMBER.name()), false, "");
        long exact = 0;
        for (long done = 0; done < count; done += PAGE_VALUES) {
            List<Object[]> rows = db
                    .query(
                            "SELECT n, " + StoredValues.expression("v", column.type) + " FROM " + db.name(values)
                                    + " WHERE n > " + done + " AND n <= " + (done + PAGE_VALUES),
                            row -> convert(row.getLong(1), StoredValues.toJson(row.getObject(2), column.type), retypes))
                    .stream()
                    .flatMap(Optional::stream)
                    .toList();
            exact += rows.stream().filter(row -> row[2].equals(1L)).count();
            db.insert(converted, rows);
        }
        return new Mapping(values, converted, exact == count);
    }

    private Optional<Object[]> convert(long number, JsonNode value, boolean retypes) {
        Object exact = retypes ? wanted.encode(Conversions.lossless(wanted.type, value)) : wanted.fit(value);
        return Optional.ofNullable(exact == null ? wanted.nearest(value) : exact)
                .map(shown -> new Object[] {number, shown, exact == null ? 0L : 1L});
    }

    /** Beside a variant's value, the plain column has only the nearest. */
    private String holdsValue(Column column) {
        return SqlTable.quote(column.name) + " IS NOT NULL"
                + table.slot(base.path).columns.stream()
                        .filter(variant -> column.equals(base) && !variant.equals(base))
                        .map(variant -> " AND " + SqlTable.quote(variant.name) + " IS NULL")
                        .collect(joining());
    }

    /** Whether every value that the plain column has is also one of the new type. */
    boolean isLossless() {
        return requireNonNull(mappings.get(base)).lossless();
    }

    /**
     * Gives the plain column its new type.
     *
     * @param statements empty the column and change its type
     * @param rest the variant for the values that do not convert, if there are any
     */
    void retype(List<String> statements, Optional<Column> rest) {
        String aside = rest.map(column -> column.name).orElse(SCRATCH);
        if (rest.isEmpty()) {
            db.addColumn(table.name, new SqlColumn(SCRATCH, base.type));
        }
        db.execute("UPDATE " + db.name(table.name) + " SET " + SqlTable.quote(aside) + " = " + SqlTable.quote(base.name)
                + " WHERE " + holdsValue(base));
        statements.forEach(db::execute);
        move(aside, requireNonNull(mappings.get(base)));
        if (rest.isEmpty()) {
            db.execute("ALTER TABLE " + db.name(table.name) + " DROP COLUMN " + SCRATCH);
        }
        moveVariants();
    }

    /** For a type that the database stores as it does the old one, and that every value fits. */
    void convertInPlace() {
        String plain = SqlTable.quote(base.name);
        db.execute("UPDATE " + db.name(table.name) + " SET " + plain + " = NULL WHERE NOT (" + holdsValue(base)
                + ") AND " + plain + " IS NOT NULL");
        move(base.name, requireNonNull(mappings.get(base)));
        moveVariants();
    }

    void moveVariants() {
        mappings.forEach((column, mapping) -> {
            if (!column.equals(base)) {
                move(column.name, mapping);
            }
        });
    }

    private void move(String column, Mapping mapping) {
        String from = SqlTable.quote(column);
        db.execute("UPDATE " + db.name(table.name) + " AS t SET " + SqlTable.quote(base.name) + " = m.shown"
                + (column.equals(base.name)
                        ? ""
                        : ", " + from + " = CASE WHEN m.exact = 1 THEN NULL ELSE t." + from + " END")
                + " FROM (SELECT d.v AS kept, c.v AS shown, c.exact FROM "
                + db.name(mapping.values()) + " d JOIN " + db.name(mapping.converted()) + " c ON c.n = d.n) m WHERE t."
                + from
                + " = m.kept");
    }

    /** Drops the temporary tables. After a failure, the rollback does. */
    void finish() {
        mappings.values().stream()
                .flatMap(mapping -> Stream.of(mapping.values(), mapping.converted()))
                .forEach(temporary -> db.execute("DROP TABLE " + db.name(temporary)));
    }
}
