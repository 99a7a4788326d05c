package dev.singer4j.simulation.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.singer4j.simulation.model.Listener;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.net.URI;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Just enough HTTP for GET requests. The JDK's own server cannot be given a wrong clock for its {@code Date} header. */
final class WebServer implements AutoCloseable {
    record Request(String origin, String path, Map<String, String> query, String authorization) {
        /** The same request with one parameter set. */
        String linkWith(String name, String value) {
            Map<String, String> changed = new TreeMap<>(query);
            changed.put(name, value);
            return changed.entrySet().stream()
                    .map(parameter -> parameter.getKey() + "=" + URLEncoder.encode(parameter.getValue(), UTF_8))
                    .collect(Collectors.joining("&", origin + path + "?", ""));
        }
    }

    private final Function<Request, Answer> api;
    private final Supplier<Instant> date;
    private final Listener listener;

    WebServer(Function<Request, Answer> api, Supplier<Instant> date) throws IOException {
        this.api = api;
        this.date = date;
        listener = new Listener(this::serve);
    }

    String url() {
        return "http://" + listener.authority();
    }

    private void serve(Socket client) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8));
        for (String line; (line = in.readLine()) != null; ) {
            URI target = URI.create(line.split(" ", 3)[1]);
            String authorization = "";
            for (String header; (header = in.readLine()) != null && !header.isEmpty(); ) {
                if (header.toLowerCase(Locale.ROOT).startsWith("authorization: ")) {
                    authorization = header.split(" ", 2)[1];
                }
            }
            Answer answer = api.apply(new Request(url(), target.getPath(), parameters(target), authorization));
            byte[] bytes = bytesOf(answer);
            boolean cut = answer.equals(Answer.CUT);
            client.getOutputStream().write(bytes, 0, bytes.length - (cut ? 10 : 0));
            if (cut) {
                return;
            }
        }
    }

    private static Map<String, String> parameters(URI target) {
        return Pattern.compile("&")
                .splitAsStream(Objects.requireNonNullElse(target.getRawQuery(), ""))
                .map(pair -> pair.split("=", 2))
                .filter(pair -> pair.length == 2)
                .collect(Collectors.toMap(
                        pair -> pair[0],
                        pair -> URLDecoder.decode(pair[1], UTF_8),
                        (first, last) -> last,
                        TreeMap::new));
    }

    private byte[] bytesOf(Answer answer) {
        Map<String, String> headers = new TreeMap<>(answer.headers());
        headers.put(
                "Date", DateTimeFormatter.RFC_1123_DATE_TIME.format(date.get().atOffset(ZoneOffset.UTC)));
        headers.put("Content-Type", "application/json");
        headers.put("Content-Length", String.valueOf(answer.body().getBytes(UTF_8).length));
        StringBuilder text = new StringBuilder("HTTP/1.1 " + answer.status() + " \r\n");
        headers.forEach((name, value) -> text.append(name + ": " + value + "\r\n"));
        return (text + "\r\n" + answer.body()).getBytes(UTF_8);
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
