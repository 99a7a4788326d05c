package dev.singer4j.duckdb;

import dev.singer4j.config.Setting;
import dev.singer4j.sql.Dialect;
import dev.singer4j.sql.SqlTarget;
import dev.singer4j.target.TargetContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Loads Singer streams into a DuckDB file. */
public final class DuckDbTarget extends SqlTarget {
    static final Setting<Path> PATH = Setting.path("path", "The database file.")
            .required()
            .alsoNamed("filepath")
            .map(DuckDbTarget::localFile);
    static final Setting<String> SCHEMA = Setting.text(
                    "default_target_schema", "The schema for the tables. It is created if need be.")
            .withDefault("main");
    static final Setting<Path> PARQUET_PATH = Setting.path(
            "parquet_path", "After a good run, export each table of its streams to this folder as Parquet.");
    static final Setting<String> MEMORY_LIMIT = Setting.text(
                    "memory_limit", "The memory that DuckDB may use before it spills to disk.")
            .withDefault("320MB");
    static final Setting<Path> TEMP_DIR =
            Setting.path("temp_dir", "Where DuckDB spills. The default is beside the database.");

    /** The settings of jwills/target-duckdb that change nothing here, or that we do not honour. */
    private static final List<Setting<?>> PEER_SETTINGS = List.of(
            Setting.unsupported("database", "", value -> true).alsoNamed("dbname"),
            Setting.unsupported("flush_all_streams", "", value -> true),
            Setting.unsupported("delimiter", "", value -> true),
            Setting.unsupported("quotechar", "", value -> true),
            Setting.unsupported(
                    "primary_key_required", "set load_method to merge, which refuses a stream without keys"),
            Setting.unsupported("schema_mapping", "set default_target_schema, and use one config for each schema"),
            Setting.unsupported("settings", "only memory_limit and temp_dir can be set"),
            Setting.unsupported("token", "only local files can be loaded").secret());

    public DuckDbTarget() {
        super(
                "target-duckdb",
                "Loads Singer streams into a DuckDB file.",
                Stream.concat(Stream.of(PATH, SCHEMA, PARQUET_PATH, MEMORY_LIMIT, TEMP_DIR), PEER_SETTINGS.stream())
                        .toList());
    }

    public static void main(String[] args) {
        DuckDbDialect.loadInBackground();
        new DuckDbTarget().launch(args);
    }

    @Override
    public void prepare() {
        DuckDbDialect.loadInBackground();
    }

    @Override
    protected Dialect dialect(TargetContext context) {
        return new DuckDbDialect(context);
    }

    /** The driver would take these for another kind of database, or for options. */
    private static Path localFile(Path path) {
        String name = path.toString();
        if (name.isEmpty()
                || name.matches("(:memory:|md:|motherduck:).*")
                || path.toAbsolutePath().toString().contains(";")
                || Files.isDirectory(path)) {
            throw new IllegalArgumentException("must name a local file, with no ';' in its path");
        }
        return path;
    }
}
