package dev.singer4j.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.singer4j.config.Setting;
import dev.singer4j.sql.Dialect;
import dev.singer4j.sql.SqlTarget;
import dev.singer4j.target.TargetContext;
import java.util.List;
import java.util.stream.Stream;

/** Loads Singer streams into PostgreSQL. */
public final class PostgresTarget extends SqlTarget {
    static final Setting<String> SCHEMA = Setting.text(
                    "default_target_schema", "The schema for the tables. It is created if need be.")
            .withDefault("public")
            .map(PostgresTarget::schemaName);

    /** The settings of MeltanoLabs/target-postgres that change nothing here, or that we do not honour. */
    private static final List<Setting<?>> PEER_SETTINGS = List.of(
            Setting.unsupported(
                    "dialect+driver",
                    "only PostgreSQL can be loaded",
                    value -> value.stringValue("").startsWith("postgres")),
            Setting.unsupported("use_copy", "", value -> true),
            Setting.unsupported("ssl_storage_directory", "", value -> true),
            Setting.unsupported("interpret_content_encoding", "encoded text is stored as it comes"),
            Setting.unsupported(
                    "sanitize_null_text_characters", "text with a NUL is kept, escaped, in a variant column"),
            Setting.unsupported(
                            "ssh_tunnel",
                            "open the tunnel with ssh -L, and connect to its local port",
                            value -> !value.path("enable").asBoolean(false))
                    .secret());

    public PostgresTarget() {
        super(
                "target-postgres",
                "Loads Singer streams into PostgreSQL.",
                Stream.of(Server.SETTINGS, List.of(SCHEMA), Tls.SETTINGS, PEER_SETTINGS)
                        .<Setting<?>>flatMap(List::stream)
                        .toList());
    }

    public static void main(String[] args) {
        new PostgresTarget().launch(args);
    }

    @Override
    protected Dialect dialect(TargetContext context) {
        return new PostgresDialect(new Server(context), context);
    }

    private static String schemaName(String name) {
        if (name.isEmpty() || name.getBytes(UTF_8).length > PostgresDialect.MAX_NAME_BYTES) {
            throw new IllegalArgumentException("must be a name of up to " + PostgresDialect.MAX_NAME_BYTES + " bytes");
        }
        return name;
    }
}
