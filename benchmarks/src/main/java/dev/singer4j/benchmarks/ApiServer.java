package dev.singer4j.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** An API on loopback, in this process: the flat records as ready-made pages, and parents whose children are slow to answer. */
final class ApiServer {
    static final int PARENTS = 200;
    static final int CHILDREN = 10;

    private static final int PAGE_SIZE = 1000;
    private static final Duration LATENCY = Duration.ofMillis(50);

    private final List<byte[]> pages = new ArrayList<>();
    private final HttpServer server;

    ApiServer(Path flat) throws IOException {
        try (Stream<String> lines = Files.lines(flat)) {
            Iterator<String> records = lines.filter(line -> line.contains("\"RECORD\""))
                    .map(line -> line.substring(line.indexOf('{', 1), line.length() - 1))
                    .iterator();
            while (records.hasNext()) {
                StringJoiner page = new StringJoiner(",");
                for (int i = 0; i < PAGE_SIZE && records.hasNext(); i++) {
                    page.add(records.next());
                }
                pages.add(("{\"data\":[" + page + "],\"next\":"
                                + (records.hasNext() ? "\"/events?" + (pages.size() + 1) + "\"" : "null") + "}")
                        .getBytes(UTF_8));
            }
        }
        // Without this, each small answer waits some 40 ms for an acknowledgement.
        System.setProperty("sun.net.httpserver.nodelay", "true");
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setExecutor(Executors.newCachedThreadPool());
        server.createContext(
                "/events",
                exchange -> send(
                        exchange,
                        pages.get(Integer.parseInt(Objects.requireNonNullElse(
                                exchange.getRequestURI().getQuery(), "0")))));
        server.createContext("/parents", exchange -> send(exchange, list(PARENTS, "")));
        server.createContext("/children", exchange -> {
            java.util.concurrent.locks.LockSupport.parkNanos(LATENCY.toNanos());
            send(exchange, list(CHILDREN, exchange.getRequestURI().getPath()));
        });
        server.start();
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    private static byte[] list(int size, String prefix) {
        return IntStream.range(0, size)
                .mapToObj(i -> "{\"id\":\"" + prefix + i + "\",\"at\":" + i + "}")
                .collect(joining(",", "[", "]"))
                .getBytes(UTF_8);
    }

    private static void send(HttpExchange exchange, byte[] body) throws IOException {
        try (exchange) {
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
        }
    }
}
