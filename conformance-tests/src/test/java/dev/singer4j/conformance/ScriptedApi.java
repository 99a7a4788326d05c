package dev.singer4j.conformance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.singer4j.rest.RestTap;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** A local API whose answers a test computes, and tap-rest's runs against it. JSON is written with single quotes. */
final class ScriptedApi implements AutoCloseable {
    record Call(String method, URI uri, Headers headers, String body) {
        Optional<String> query(String name) {
            return Pattern.compile("&")
                    .splitAsStream(Objects.requireNonNullElse(uri.getQuery(), ""))
                    .filter(pair -> pair.startsWith(name + "="))
                    .map(pair -> pair.substring(name.length() + 1))
                    .findFirst();
        }

        int number(String name) {
            return query(name).map(Integer::parseInt).orElse(0);
        }
    }

    final List<Call> calls = new CopyOnWriteArrayList<>();
    private final HttpServer server;
    private volatile Function<Call, String> script = call -> "404";

    ScriptedApi() {
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.createContext("/", this::handle);
        server.start();
    }

    String base() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    /** An answer is a body, after an optional status and any headers, as in {@code 429 <Retry-After=1> {}}. */
    void answer(Function<Call, String> answers) {
        calls.clear();
        script = answers;
    }

    /** Gives these answers one after another, and the last from then on. */
    void answerInTurn(String... answers) {
        answer(call -> answers[Math.min(calls.size(), answers.length) - 1]);
    }

    private void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            Call call = new Call(
                    exchange.getRequestMethod(),
                    exchange.getRequestURI(),
                    exchange.getRequestHeaders(),
                    new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            calls.add(call);
            Matcher answer = Pattern.compile("(?s)(\\d{3})? ?((?:<[^>]*> ?)*)(.*)")
                    .matcher(script.apply(call).strip().replace('\'', '"'));
            assertThat(answer.matches()).isTrue();
            Pattern.compile("<([^=]*)=([^>]*)>")
                    .matcher(answer.group(2))
                    .results()
                    .forEach(header -> exchange.getResponseHeaders().add(header.group(1), header.group(2)));
            // On a connection that is kept, each answer would wait 40 ms for an acknowledgement.
            exchange.getResponseHeaders().add("Connection", "close");
            byte[] body = answer.group(3).getBytes(UTF_8);
            exchange.sendResponseHeaders(
                    answer.group(1) == null ? 200 : Integer.parseInt(answer.group(1)),
                    body.length == 0 ? -1 : body.length);
            exchange.getResponseBody().write(body);
        }
    }

    /** {@code client} has further settings of the client, each after a comma. */
    Path config(Path folder, String client, String resources) {
        return Executables.write(
                folder.resolve("tap.json"),
                ("{'client':{'base_url':'" + base() + "','max_attempts':2" + client + "},'resources':[" + resources
                                + "]}")
                        .replace('\'', '"'));
    }

    Result read(Path folder, String client, String resources) {
        return Result.of(
                new RestTap(),
                "",
                Map.of(),
                "--config",
                config(folder, client, resources).toString());
    }

    static List<JsonNode> records(Result result) {
        return result.succeeded().lines().stream()
                .filter(message -> message.has("record"))
                .map(message -> message.get("record"))
                .toList();
    }

    static List<Integer> ids(Result result) {
        return records(result).stream().map(record -> record.path("id").asInt()).toList();
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
