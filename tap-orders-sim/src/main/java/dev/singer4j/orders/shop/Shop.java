package dev.singer4j.orders.shop;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.singer4j.ExternalException;
import dev.singer4j.config.Config;
import dev.singer4j.config.Setting;
import dev.singer4j.internal.Proxies;
import dev.singer4j.protocol.Json;
import dev.singer4j.schema.Temporals;
import dev.singer4j.tap.TapContext;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The simulated shop's HTTP API, on loopback. It answers one request at a time.
 *
 * @hidden
 */
public final class Shop implements AutoCloseable {
    public static final String TOKEN = "secret-token";

    static final Setting<Integer> SEED = Setting.integer(
                    "seed", "Chooses the shop's data.", Integer.MIN_VALUE, Integer.MAX_VALUE)
            .withDefault(1);
    static final Setting<Integer> DAYS = Setting.integer(
                    "days", "Days that the shop has been open, from 2026-03-01.", 0, 100_000)
            .withDefault(3);
    static final Setting<Integer> ORDERS_PER_DAY = Setting.integer(
                    "orders_per_day", "New orders each day.", 0, 20_000_000)
            .withDefault(40);
    static final Setting<Integer> EDITS_PER_DAY = Setting.integer(
                    "edits_per_day", "Earlier orders that change each day.", 0, 1_000_000)
            .withDefault(6);
    static final Setting<Integer> DELETES_PER_DAY = Setting.integer(
                    "deletes_per_day", "Customers, of 60, who leave each day after the first.", 0, 1_000_000)
            .withDefault(0);
    static final Setting<Boolean> DRIFT = Setting.flag(
                    "drift", "From the third day, orders gain `channel`, and some amounts are text.")
            .withDefault(false);
    static final Setting<Path> ORDERS_FILE =
            Setting.path("orders_file", "Serve this JSON Lines file as the orders, and no customers.");

    public static final List<Setting<?>> SETTINGS =
            List.of(SEED, DAYS, ORDERS_PER_DAY, EDITS_PER_DAY, DELETES_PER_DAY, DRIFT, ORDERS_FILE, Faults.SETTING);

    private static final int MAX_PAGE_SIZE = 5000;

    private final Map<String, Listing> listings;
    private final Faults faults;
    private final HttpServer server;

    /** Starts serving. Port 0 is any free one. */
    public Shop(Config config, int port) {
        Simulation simulation = new Simulation(config);
        Optional<Path> file = config.find(ORDERS_FILE);
        listings = Map.of(
                "/orders",
                file.map(Listing::read).orElseGet(simulation::orders),
                "/customers",
                file.isPresent() ? Listing.of(List.of()) : simulation.customers());
        faults = new Faults(config.get(Faults.SETTING));
        // Without this, every answer waits 40 ms for the client's acknowledgement.
        System.setProperty("sun.net.httpserver.nodelay", "true");
        try {
            server = HttpServer.create(
                    new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), port), 0);
        } catch (IOException e) {
            throw ExternalException.of("listen on port " + port, e);
        }
        server.createContext("/", this::handle);
        server.start();
    }

    /** Starts a shop that lives as long as a tap's run, and returns its URL. */
    public static String startFor(TapContext context) {
        Shop shop = new Shop(context.config(), 0);
        Proxies.bypassOwnServer(shop.server.getAddress().getPort());
        context.onClose(shop::close);
        return shop.url();
    }

    public String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    private void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            String path = exchange.getRequestURI().getPath();
            String token = String.valueOf(exchange.getRequestHeaders().getFirst("Authorization"))
                    .replaceFirst("^(?i:Bearer) |.*", "");
            Listing listing = listings.get(path);
            if (path.equals("/token") && exchange.getRequestMethod().equals("POST")) {
                if (token.equals(TOKEN)) {
                    send(exchange, 200, Json.object().put("access_token", faults.newToken()), false);
                } else {
                    refuse(exchange, 401, "invalid token");
                }
            } else if (listing == null || !exchange.getRequestMethod().equals("GET")) {
                refuse(exchange, 404, "try GET /orders or GET /customers");
            } else {
                list(exchange, listing, faults.admit(token), path.equals("/orders"));
            }
        }
    }

    private void list(HttpExchange exchange, Listing listing, int status, boolean dated) throws IOException {
        if (status != 200) {
            if (status == 429) {
                exchange.getResponseHeaders().set("Retry-After", "0");
            }
            refuse(exchange, status, status == 401 ? "invalid or expired token" : "try again");
            return;
        }
        Map<String, String> query = query(exchange);
        String limit = query.getOrDefault("limit", "100");
        String cursor = query.getOrDefault("cursor", "0");
        Instant since = Temporals.instant(query.getOrDefault("updated_since", "0001-01-01"));
        if (!limit.matches("[1-9]\\d{0,8}") || !cursor.matches("\\d{1,9}") || since == null) {
            refuse(exchange, 400, "limit must be a count, cursor a next_cursor, and updated_since an ISO date");
            return;
        }
        int first = Math.max(Integer.parseInt(cursor), dated ? listing.firstSince(since) : 0);
        int end = Math.min(listing.size(), first + Math.min(MAX_PAGE_SIZE, Integer.parseInt(limit)));
        ObjectNode page = Json.object();
        IntStream.range(first, end).mapToObj(listing.records()).forEach(page.putArray("data")::add);
        page.put("has_more", end < listing.size())
                .put("next_cursor", end < listing.size() ? String.valueOf(end) : null);
        send(exchange, 200, page, faults.cutsBody());
    }

    private static Map<String, String> query(HttpExchange exchange) {
        Map<String, String> query = new HashMap<>();
        for (String pair : Objects.requireNonNullElse(exchange.getRequestURI().getQuery(), "")
                .split("&", -1)) {
            String[] parts = pair.split("=", 2);
            query.put(parts[0], parts.length == 2 ? parts[1] : "");
        }
        return query;
    }

    private static void refuse(HttpExchange exchange, int status, String reason) throws IOException {
        send(exchange, status, Json.object().put("error", reason), false);
    }

    private static void send(HttpExchange exchange, int status, JsonNode json, boolean cut) throws IOException {
        byte[] body = Json.bytes(json);
        exchange.getResponseHeaders().set("Content-Type", "application/json");
        exchange.sendResponseHeaders(status, body.length);
        exchange.getResponseBody().write(body, 0, cut ? body.length / 2 : body.length);
        exchange.getResponseBody().flush();
        if (cut) {
            throw new IOException("Dropping the connection, as the faults setting asks");
        }
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
