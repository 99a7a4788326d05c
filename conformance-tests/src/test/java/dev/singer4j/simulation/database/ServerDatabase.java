package dev.singer4j.simulation.database;

import dev.singer4j.simulation.model.Listener;
import dev.singer4j.simulation.model.Month;
import dev.singer4j.simulation.model.Queries;
import dev.singer4j.simulation.model.Server;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;

/** A database on a shared server. The tap has a role of its own, and is connected through a relay that can hold it. */
abstract class ServerDatabase extends Database {
    static final String PASSWORD = "reader-password";

    /** The name of both the database and the role. */
    final String name;

    private final Server server;
    private final Listener relay;

    ServerDatabase(Server server, Month month) throws IOException, SQLException {
        this.server = server;
        name = server.createDatabase();
        relay = new Listener(tap -> relay(tap, server.address(), month));
    }

    private static void relay(Socket tap, URI address, Month month) throws IOException {
        try (Socket database = new Socket(address.getHost(), address.getPort())) {
            database.setTcpNoDelay(true);
            Listener.inBackground(() -> {
                try (tap) {
                    database.getInputStream().transferTo(tap.getOutputStream());
                }
            });
            byte[] request = new byte[1 << 16];
            for (int length; (length = tap.getInputStream().read(request)) >= 0; ) {
                month.beforeAnswer();
                database.getOutputStream().write(request, 0, length);
            }
        }
    }

    /** Connects as the owner, and sets the session up. */
    Connection connect(String... settings) throws SQLException {
        Connection connection = server.connect(name);
        for (String setting : settings) {
            Queries.execute(connection, setting);
        }
        return connection;
    }

    @Override
    Map<String, Object> login() {
        return Map.of("url", server.url(relay.authority(), name), "user", name, "password", PASSWORD);
    }

    @Override
    void close() throws IOException, SQLException {
        relay.close();
        server.dropDatabase(name);
        server.administer("DROP USER " + reader().orElseThrow());
    }
}
