package dev.singer4j.simulation.model;

import java.net.URI;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Objects;
import java.util.UUID;

/** A database server that all histories share. Each makes databases of its own there. */
public enum Server {
    POSTGRESQL("SINGER_TEST_POSTGRES", " WITH (FORCE)"),
    MARIADB("SINGER_TEST_MARIADB", "");

    private final String variable;
    private final String dropOptions;

    Server(String variable, String dropOptions) {
        this.variable = variable;
        this.dropOptions = dropOptions;
    }

    public String variable() {
        return variable;
    }

    public boolean isThere() {
        return System.getenv(variable) != null;
    }

    public URI address() {
        return URI.create(System.getenv(variable));
    }

    /** Gives the new database's name. */
    public String createDatabase() throws SQLException {
        String name = "month_" + UUID.randomUUID().toString().substring(24);
        administer("CREATE DATABASE " + name);
        return name;
    }

    public void dropDatabase(String name) throws SQLException {
        administer("DROP DATABASE " + name + dropOptions);
    }

    public void administer(String sql) throws SQLException {
        try (Connection connection = connect(address().getPath().substring(1))) {
            Queries.execute(connection, sql);
        }
    }

    public Connection connect(String database) throws SQLException {
        String[] login = address().getUserInfo().split(":", 2);
        String host = address().getHost() + ":" + address().getPort();
        return DriverManager.getConnection("jdbc:" + url(host, database), login[0], login[1]);
    }

    /** A URL with the server's own options, such as those for TLS. */
    public String url(String authority, String database) {
        return name().toLowerCase(Locale.ROOT) + "://" + authority + "/" + database + "?"
                + Objects.requireNonNullElse(address().getRawQuery(), "");
    }
}
