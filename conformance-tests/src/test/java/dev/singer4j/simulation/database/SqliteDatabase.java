package dev.singer4j.simulation.database;

import dev.singer4j.simulation.model.Kind;
import dev.singer4j.simulation.model.Month;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A SQLite file as a source. */
public final class SqliteDatabase extends Database {
    private final Path file;

    public SqliteDatabase(Month month) {
        file = month.folder().resolve("source.db");
    }

    @Override
    Connection connect() throws SQLException {
        return DriverManager.getConnection(
                "jdbc:sqlite:" + file + "?journal_mode=WAL&synchronous=OFF&busy_timeout=60000");
    }

    @Override
    Map<String, Object> login() {
        return Map.of("url", "sqlite:" + file);
    }

    @Override
    Map<ColumnType, String> types() {
        return Map.of(
                ColumnType.TEXT, "TEXT",
                ColumnType.DIGITS, "TEXT",
                ColumnType.INTEGER, "INTEGER",
                ColumnType.MONEY, "DECIMAL(10,2)",
                ColumnType.FLOAT, "REAL",
                ColumnType.DATE, "DATE",
                ColumnType.INSTANT, "DATETIME");
    }

    /** SQLite does not enforce a precision and scale. */
    @Override
    Kind kindOf(ColumnType type) {
        return type.kind == Kind.DECIMAL ? Kind.NUMBER : type.kind;
    }

    @Override
    String generatedId() {
        return "INTEGER";
    }

    /** Whole seconds, so that many rows share the bookmark's value. */
    @Override
    String now(long shiftSeconds) {
        return "datetime('now', '" + shiftSeconds + " seconds')";
    }

    @Override
    List<String> retype(Table table, String column) {
        return rekey(table);
    }

    /** SQLite changes a type or a key only by making the table anew. */
    @Override
    List<String> rekey(Table table) {
        String columns = String.join(", ", table.columns.keySet());
        return List.of(
                "CREATE TABLE rebuilt " + table.definition(),
                "INSERT INTO rebuilt (%s) SELECT %1$s FROM %s".formatted(columns, table.name),
                "DROP TABLE " + table.name,
                "ALTER TABLE rebuilt RENAME TO " + table.name);
    }

    @Override
    List<String> restart(Table table) {
        return List.of("DELETE FROM " + table.name, "DELETE FROM sqlite_sequence WHERE name = '" + table.name + "'");
    }

    @Override
    Optional<String> reader() {
        return Optional.empty();
    }

    @Override
    String primaryKey(Table table) {
        return table.cursor == Table.Cursor.ID ? "id AUTOINCREMENT" : table.key;
    }
}
