package dev.singer4j.tapsql;

import dev.singer4j.ConfigException;
import dev.singer4j.ExternalException;
import dev.singer4j.config.Config;
import dev.singer4j.config.Setting;
import dev.singer4j.tap.Tap;
import dev.singer4j.tap.TapContext;
import dev.singer4j.tap.TapStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Reads the tables, views and queries of a JDBC database. */
public final class SqlTap extends Tap {
    private static final Setting<String> URL = Setting.text(
                    "url",
                    "The database: `sqlite:FILE`, `postgresql://HOST/DATABASE`, `mariadb://HOST/DATABASE`, `mysql://HOST/DATABASE` or any JDBC URL.")
            .required()
            .secret();
    private static final Setting<String> USER = Setting.text("user", "The user to log in as, unless `url` names one.");
    private static final Setting<String> PASSWORD = Setting.text(
                    "password", "That user's password, unless `url` holds one.")
            .secret();
    private static final Setting<List<String>> TABLES =
            Setting.names("tables", "The tables and views to read, as names or globs. All by default.");
    private static final Setting<Boolean> ACCEPT_ROW_SECURITY = Setting.flag(
                    "accept_row_security",
                    "In PostgreSQL, read the rows that row-level security lets this user see. A row that it hides counts as deleted.")
            .withDefault(false);
    private static final Setting<Map<String, Config>> STREAMS = Setting.mapOf(
            "streams",
            "Settings for one stream, by its name.",
            Setting.group("stream", "One stream's settings.", Extract.SETTINGS));

    public SqlTap() {
        super(
                "tap-sql",
                "Reads SQLite, PostgreSQL, MariaDB, MySQL and other JDBC databases.",
                List.of(URL, USER, PASSWORD, TABLES, ACCEPT_ROW_SECURITY, STREAMS));
    }

    public static void main(String[] args) {
        new SqlTap().launch(args);
    }

    @Override
    protected List<TapStream> streams(TapContext context) {
        Config config = context.config();
        Address address = new Address(config.get(URL), config.find(USER), config.find(PASSWORD));
        address.passwords().forEach(context.log()::hide);
        Database database = new Database(Source.at(address, config.get(ACCEPT_ROW_SECURITY)));
        context.onClose(database::close);

        Map<String, Config> settings = config.find(STREAMS).orElse(Map.of());
        Map<String, String> queries = new LinkedHashMap<>();
        settings.forEach((name, own) -> own.find(Extract.QUERY).ifPresent(query -> queries.put(name, query)));
        List<Table> all = database.ask("list the tables", database.source()::tables);
        List<Table> tables = config.find(TABLES)
                .map(patterns -> Table.matching(all, patterns, context::cannotRead))
                .orElse(all);
        for (String name : settings.keySet()) {
            if (!queries.containsKey(name)
                    && all.stream().noneMatch(table -> table.stream().equals(name))) {
                context.cannotRead(
                        name,
                        new ConfigException("Setting 'streams." + name + "' has no 'query' and names no table; "
                                + Table.suggest(name, all)));
            }
        }

        Map<String, Supplier<Relation>> relations = new LinkedHashMap<>();
        for (Table table : tables) {
            if (relations.put(table.stream(), () -> Relation.of(database, table)) != null) {
                throw new ConfigException("Two tables would be the stream '" + table.stream()
                        + "'; leave them out of 'tables', and read each with a 'query'.");
            }
        }
        queries.forEach((name, query) -> relations.put(name, () -> Relation.of(database, name, query)));
        return relations.entrySet().stream()
                .map(entry -> stream(
                        entry.getKey(), entry.getValue(), Optional.ofNullable(settings.get(entry.getKey())), context))
                .toList();
    }

    private static TapStream stream(
            String name, Supplier<Relation> relation, Optional<Config> settings, TapContext context) {
        try {
            return Extract.of(relation.get(), settings, context).stream();
        } catch (ExternalException | ConfigException e) {
            return new UnreadableStream(name, e);
        }
    }
}
