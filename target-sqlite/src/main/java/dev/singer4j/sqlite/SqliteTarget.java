package dev.singer4j.sqlite;

import dev.singer4j.config.Setting;
import dev.singer4j.internal.SqliteLibrary;
import dev.singer4j.sql.Dialect;
import dev.singer4j.sql.SqlTarget;
import dev.singer4j.target.TargetContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Loads Singer streams into a SQLite file. */
public final class SqliteTarget extends SqlTarget {
    private static final Setting<Path> DATABASE = Setting.path(
                    "database", "The database file. A name without an extension gets `.db`.")
            .required()
            .map(SqliteTarget::withExtension);

    public SqliteTarget() {
        super("target-sqlite", "Loads Singer streams into a SQLite file.", List.of(DATABASE));
    }

    public static void main(String[] args) {
        SqliteLibrary.loadInBackground();
        new SqliteTarget().launch(args);
    }

    @Override
    public void prepare() {
        SqliteLibrary.loadInBackground();
    }

    @Override
    protected Dialect dialect(TargetContext context) {
        return new SqliteDialect(context.databaseFile(context.get(DATABASE)), context);
    }

    /** As the MeltanoLabs target does, so that its configs name the same file. */
    private static Path withExtension(Path path) {
        String name = String.valueOf(path.getFileName());
        if (name.isEmpty() || name.equals(":memory:") || Files.isDirectory(path)) {
            throw new IllegalArgumentException("must name a file");
        }
        return name.contains(".") || Files.exists(path) ? path : path.resolveSibling(name + ".db");
    }
}
