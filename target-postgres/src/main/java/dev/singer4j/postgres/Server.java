package dev.singer4j.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.singer4j.ConfigException;
import dev.singer4j.config.Config;
import dev.singer4j.config.Setting;
import dev.singer4j.internal.Libpq;
import dev.singer4j.internal.Percent;
import dev.singer4j.internal.SqlErrors;
import dev.singer4j.target.TargetContext;
import java.net.URLEncoder;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.postgresql.Driver;

/** Where the database is, and who logs in. */
final class Server {
    private static final Setting<String> HOST =
            Setting.text("host", "The server's name or address.").withDefault("localhost");
    private static final Setting<Integer> PORT =
            Setting.integer("port", "The server's port.", 1, 65_535).withDefault(5432);
    private static final Setting<String> USER = Setting.text("user", "The user to log in as.");
    private static final Setting<String> PASSWORD =
            Setting.text("password", "That user's password.").secret();
    private static final Setting<String> DATABASE = Setting.text(
                    "database", "The database, which must exist. Required without `url`.")
            .alsoNamed("dbname");
    private static final Setting<String> URL = Setting.text(
                    "url", "A `postgresql://` or JDBC URL. Its parts take the place of the settings above.")
            .secret()
            .alsoNamed("sqlalchemy_url");

    static final List<Setting<?>> SETTINGS = List.of(HOST, PORT, USER, PASSWORD, DATABASE, URL);

    private static final Pattern URL_PARTS = Pattern.compile(
            "(?:jdbc:)?postgres(?:ql)?(?:\\+\\w+)?://(?:(?<user>[^:@/]*)(?::(?<password>[^/]*))?@)?(?<address>[^/?@]+)(?:/(?<database>[^?]*))?(?:\\?(?<query>.*))?");

    private final Config config;
    private final Properties options = new Properties();
    private final String address;
    private final String database;

    Server(TargetContext context) {
        config = context.config();
        config.find(USER).ifPresent(user -> options.setProperty("user", user));
        config.find(PASSWORD).ifPresent(password -> options.setProperty("password", password));
        Optional<Matcher> url = config.find(URL).map(URL_PARTS::matcher);
        if (url.isPresent() && !url.get().matches()) {
            throw new ConfigException("Setting 'url' must look like postgresql://user:password@host:5432/database.");
        }
        url.ifPresent(this::takeOptions);
        Optional.ofNullable(options.getProperty("password")).ifPresent(context.log()::hide);
        String host = config.get(HOST);
        if (!host.matches("[\\w.:\\[\\]-]+")) {
            throw new ConfigException("Setting 'host' must be a host name or an IP address.");
        }
        address = url.map(parts -> parts.group("address"))
                .orElse((host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host) + ":"
                        + config.get(PORT));
        database = url.flatMap(parts -> part(parts, "database"))
                .or(() -> config.find(DATABASE))
                .orElseThrow(() -> new ConfigException("Setting 'database' is required, unless 'url' names one."));
    }

    private void takeOptions(Matcher url) {
        part(url, "user").ifPresent(user -> options.setProperty("user", user));
        part(url, "password").ifPresent(password -> options.setProperty("password", password));
        for (String pair : Objects.requireNonNullElse(url.group("query"), "").split("&", -1)) {
            String[] parts = pair.split("=", 2);
            if (!parts[0].isEmpty()) {
                options.setProperty(parts[0], parts.length == 2 ? Percent.decode(parts[1]) : "");
            }
        }
    }

    private static Optional<String> part(Matcher url, String name) {
        return Optional.ofNullable(url.group(name))
                .filter(text -> !text.isEmpty())
                .map(Percent::decode);
    }

    Connection connect() throws SQLException {
        try (Tls tls = new Tls(config)) {
            Properties all = tls.options();
            all.putAll(options);
            return Libpq.connect(new Driver(), address, "/" + URLEncoder.encode(database, UTF_8), all);
        } catch (SQLException e) {
            if (SqlErrors.isRefusedLogin(e)) {
                throw new ConfigException(
                        "Could not log in to " + this + ": " + SqlErrors.reason(e)
                                + "; check the settings for the user, the password, the database and TLS.",
                        e);
            }
            throw e;
        }
    }

    @Override
    public String toString() {
        return address + "/" + database;
    }
}
