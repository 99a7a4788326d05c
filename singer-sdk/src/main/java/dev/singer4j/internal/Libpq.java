package dev.singer4j.internal;

import dev.singer4j.ConfigException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/** Connects to PostgreSQL with the meaning that libpq gives to a URL's options. The JDBC driver ignores those that it does not know. */
public final class Libpq {
    private static final String MODE = "sslmode";
    private static final String ROOT = "sslrootcert";
    private static final String SESSION = "target_session_attrs";

    private static final Map<String, String> DRIVER_NAMES = Map.of(
            "application_name", "ApplicationName",
            "connect_timeout", "connectTimeout",
            "channel_binding", "channelBinding",
            "require_auth", "requireAuth",
            "gssencmode", "gssEncMode",
            "sslnegotiation", "sslNegotiation");

    /** These restrict whom to talk to, and the driver has nothing like them. */
    private static final List<String> UNSUPPORTED = List.of("sslcrl", "sslcrldir", "requirepeer", "hostaddr");

    private static final String ANY = "true";
    private static final String STANDBY = "pg_is_in_recovery()";
    private static final String READ_ONLY = "current_setting('transaction_read_only')::boolean";

    /** What a server must be, in the order of preference. */
    private static final Map<String, List<String>> SESSIONS = Map.of(
            "any", List.of(ANY),
            "read-write", List.of("NOT " + READ_ONLY),
            "read-only", List.of(READ_ONLY),
            "primary", List.of("NOT " + STANDBY),
            "standby", List.of(STANDBY),
            "prefer-standby", List.of(STANDBY, ANY));

    private Libpq() {}

    /**
     * Connects to the first host that suits the options.
     *
     * @param hosts one or more of {@code host:port}, with commas
     * @param path what follows them in a JDBC URL
     */
    public static Connection connect(Driver driver, String hosts, String path, Properties given) throws SQLException {
        Properties options = translate(given);
        String session = options.getProperty(SESSION, "any");
        if (!SESSIONS.containsKey(session)) {
            throw new ConfigException("In setting 'url', " + SESSION
                    + " must be any, read-write, read-only, primary, standby or prefer-standby.");
        }
        if (session.equals("any")) {
            return open(driver, hosts, path, options);
        }
        SQLException failure = new SQLException("no server is " + session + ", as " + SESSION + " asks");
        for (String condition : SESSIONS.get(session)) {
            for (String host : hosts.split(",", -1)) {
                try {
                    Connection connection = open(driver, host, path, options);
                    if (holds(connection, condition)) {
                        return connection;
                    }
                    connection.close();
                } catch (SQLException e) {
                    if (SqlErrors.isRefusedLogin(e)) {
                        throw e;
                    }
                    failure = e;
                }
            }
        }
        throw failure;
    }

    private static Connection open(Driver driver, String hosts, String path, Properties options) throws SQLException {
        Connection connection =
                driver.connect("jdbc:postgresql:" + (hosts.isEmpty() ? "" : "//" + hosts) + path, options);
        if (connection == null) {
            throw new SQLException("that is not a valid address");
        }
        return connection;
    }

    private static boolean holds(Connection connection, String condition) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet answer = statement.executeQuery("SELECT " + condition)) {
            return answer.next() && answer.getBoolean(1);
        }
    }

    private static Properties translate(Properties given) {
        Properties options = new Properties();
        options.setProperty("ApplicationName", "singer4j");
        options.setProperty("tcpKeepAlive", "true");
        // The details of an error quote the row, which does not belong in a log.
        options.setProperty("logServerErrorDetail", "false");
        for (String name : given.stringPropertyNames()) {
            String value = given.getProperty(name);
            // Java speaks TLS 1.2 at the least, but cannot be held to more for one connection.
            if ((UNSUPPORTED.contains(name) && !value.isEmpty())
                    || (name.equals("ssl_min_protocol_version") && value.equalsIgnoreCase("TLSv1.3"))
                    || (name.equals("sslcertmode") && value.equals("require"))) {
                throw new ConfigException(
                        "Setting 'url' has the option " + name + ", which the JDBC driver cannot honour; remove it.");
            }
            options.setProperty(DRIVER_NAMES.getOrDefault(name, name), value);
        }
        setMode(options);
        return options;
    }

    private static void setMode(Properties options) {
        if (options.getProperty("requiressl", "").equals("1")) {
            options.putIfAbsent(MODE, "require");
        }
        String root = options.getProperty(ROOT, "");
        if (root.equals("system")) {
            if (!options.getProperty(MODE, "verify-full").equals("verify-full")) {
                throw new ConfigException("The CA certificate 'system' needs the SSL mode verify-full.");
            }
            options.setProperty(MODE, "verify-full");
            options.setProperty("sslfactory", "org.postgresql.ssl.DefaultJavaSSLFactory");
        } else if (options.getProperty(MODE, "").equals("require")
                && (!root.isEmpty() || Files.exists(Path.of(Home.expand("~/.postgresql/root.crt"))))) {
            options.setProperty(MODE, "verify-ca");
        }
    }
}
