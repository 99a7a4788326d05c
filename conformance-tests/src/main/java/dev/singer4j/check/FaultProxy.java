package dev.singer4j.check;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.singer4j.ExternalException;
import dev.singer4j.internal.Threads;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Pattern;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.RequestBody;
import org.jspecify.annotations.Nullable;

/** Stands on loopback between a tap and the one origin of its API, and spoils chosen answers. */
final class FaultProxy implements AutoCloseable {
    /** Stands for a status where the answer is to break off halfway. */
    static final int CUT_BODY = 0;

    private static final Set<String> PER_HOP = Set.of(
            "host",
            "connection",
            "content-length",
            "transfer-encoding",
            "accept-encoding",
            "keep-alive",
            "upgrade",
            "http2-settings",
            "expect");

    /**
     * A request.
     *
     * @param shape its method and path, without the segments that look like ids
     * @param number its place among the requests of that shape, from 0
     */
    record Call(String shape, int number) {}

    /** Spoils a request, and if it is {@code lasting} all the later ones of its shape. */
    record Fault(int status, Call call, boolean lasting) {
        boolean spoils(Call other) {
            return other.equals(call)
                    || (lasting && other.shape().equals(call.shape()) && other.number() > call.number());
        }
    }

    private final HttpUrl upstream;
    private final HttpServer server;
    private final ExecutorService threads = Executors.newCachedThreadPool(Threads.named("singer-check-proxy"));
    private final OkHttpClient client = new OkHttpClient.Builder()
            .followRedirects(false)
            .readTimeout(Duration.ofMinutes(5))
            .build();
    private final Map<String, Integer> requests = new ConcurrentHashMap<>();
    private final Map<Call, Integer> answerSizes = new ConcurrentHashMap<>();
    private volatile @Nullable Fault fault;

    FaultProxy(HttpUrl upstream) {
        this.upstream = upstream;
        try {
            server =
                    HttpServer.create(new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), 0);
        } catch (IOException e) {
            throw ExternalException.of("start the proxy", e);
        }
        server.createContext("/", this::handle);
        server.setExecutor(threads);
        server.start();
    }

    String address() {
        return "127.0.0.1:" + server.getAddress().getPort();
    }

    /** The text with the API's origin replaced by the proxy's, so that next links lead back here. */
    private String rerouted(String text) {
        String origin = upstream.newBuilder()
                .username("")
                .password("")
                .encodedPath("/")
                .query(null)
                .fragment(null)
                .toString()
                .replaceFirst("/$", "");
        String own = "http://" + address();
        return text.replaceAll(Pattern.quote(origin) + "(?![\\w.:-])", own)
                .replace(origin.replace("/", "\\/") + "\\/", own.replace("/", "\\/") + "\\/");
    }

    /** Counts requests from 0 again. */
    void reset(@Nullable Fault next) {
        fault = next;
        requests.clear();
        answerSizes.clear();
    }

    boolean hasSeen(Call call) {
        return requests.getOrDefault(call.shape(), 0) > call.number();
    }

    /** Of each shape, the request that most likely fetched records: that with the largest answer, after the first if possible. */
    List<Call> weightiestCalls() {
        Map<String, Call> byShape = new LinkedHashMap<>();
        Map<Call, Integer> sizes = Map.copyOf(answerSizes);
        sizes.keySet().stream()
                .sorted(Comparator.<Call>comparingInt(
                                call -> -sizes.getOrDefault(call, 0) / (call.number() == 0 ? 4 : 1))
                        .thenComparing(Call::number)
                        .thenComparing(Call::shape))
                .forEach(call -> byShape.putIfAbsent(call.shape(), call));
        return List.copyOf(byShape.values());
    }

    private void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            String shape = exchange.getRequestMethod() + " "
                    + exchange.getRequestURI().getRawPath().replaceAll("/(?!v\\d+(/|$))[^/\\d]*\\d[^/]*", "/*");
            Call call = new Call(shape, requests.merge(shape, 1, Integer::sum) - 1);
            Fault current = fault;
            boolean spoiled = current != null && current.spoils(call);
            byte[] sent = exchange.getRequestBody().readAllBytes();
            if (current != null && spoiled && current.status() != CUT_BODY) {
                byte[] body = "{\"message\":\"A fault injected by singer-check\"}".getBytes(UTF_8);
                exchange.getResponseHeaders().add("Content-Type", "application/json");
                exchange.getResponseHeaders().add("Retry-After", "0");
                exchange.sendResponseHeaders(current.status(), body.length);
                exchange.getResponseBody().write(body);
            } else {
                forward(exchange, sent, call, spoiled);
            }
        }
    }

    private void forward(HttpExchange exchange, byte[] sent, Call call, boolean cut) throws IOException {
        URI target = exchange.getRequestURI();
        String method = exchange.getRequestMethod();
        okhttp3.Request.Builder request = new okhttp3.Request.Builder()
                .url(upstream.newBuilder()
                        .encodedPath(target.getRawPath())
                        .encodedQuery(target.getRawQuery())
                        .build())
                .method(method, method.equals("GET") || method.equals("HEAD") ? null : RequestBody.create(sent));
        exchange.getRequestHeaders().forEach((name, values) -> {
            if (!PER_HOP.contains(name.toLowerCase(Locale.ROOT))) {
                values.forEach(value -> request.addHeader(name, value));
            }
        });
        try (okhttp3.Response answer = client.newCall(request.build()).execute()) {
            answer.headers().toMultimap().forEach((name, values) -> {
                if (!PER_HOP.contains(name)) {
                    values.forEach(value -> exchange.getResponseHeaders().add(name, rerouted(value)));
                }
            });
            // Latin-1 maps each byte to itself, so any encoding passes unharmed.
            byte[] body =
                    rerouted(new String(answer.body().bytes(), ISO_8859_1)).getBytes(ISO_8859_1);
            answerSizes.put(call, body.length);
            exchange.sendResponseHeaders(answer.code(), body.length == 0 ? -1 : body.length);
            exchange.getResponseBody().write(body, 0, cut ? body.length / 2 : body.length);
            exchange.getResponseBody().flush();
            if (cut) {
                // The server drops the connection when a handler fails.
                throw new IOException("The body is cut on purpose");
            }
        }
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
        client.connectionPool().evictAll();
    }
}
