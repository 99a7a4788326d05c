package dev.singer4j.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.singer4j.cli.Log;
import dev.singer4j.config.Secrets;
import dev.singer4j.internal.Percent;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import okhttp3.HttpUrl;
import tools.jackson.databind.JsonNode;

/** What in a request may be a credential, although no setting declares it one. */
record RequestSecrets(Request request, HttpUrl url) {
    private static final Pattern NAME = Pattern.compile(
            "(?i)key|sig|token|secret|pass|pwd|auth|cred|hmac|hash|jwt|session|cookie|(app|client)_?id|^(code|sid|pin|sas|k)$");
    private static final Pattern RANDOM_VALUE = Pattern.compile("(?=.*\\d)(?=.*[A-Za-z]{2})[\\w+/=.~-]{16,}");
    private static final Pattern SEPARATORS = Pattern.compile("[\\s;,=:&\"']+");
    private static final int SHORTEST_PART = 6;

    /** The values of the headers, parameters and fields that look like credentials. */
    List<String> credentials() {
        Stream<Map.Entry<String, String>> parameters = url.queryParameterNames().stream()
                .flatMap(name -> url.queryParameterValues(name).stream()
                        .filter(Objects::nonNull)
                        .map(value -> Map.entry(name, value)));
        return Stream.of(
                        request.headers().entrySet().stream(),
                        parameters,
                        request.body().stream().flatMap(body -> fields("", body)))
                .flatMap(Function.identity())
                .filter(entry -> NAME.matcher(entry.getKey()).find()
                        || RANDOM_VALUE.matcher(entry.getValue()).matches())
                .map(Map.Entry::getValue)
                .toList();
    }

    private static Stream<Map.Entry<String, String>> fields(String name, JsonNode value) {
        if (value.isObject()) {
            return value.propertyStream().flatMap(field -> fields(field.getKey(), field.getValue()));
        }
        return value.isArray()
                ? value.valueStream().flatMap(element -> fields(name, element))
                : value.isNull() ? Stream.empty() : Stream.of(Map.entry(name, value.asString()));
    }

    /** Clears a server's text of those, and of every header's value. The run's log is not told, since most are plain words. */
    String maskIn(String text) {
        Log masks = new Log("", new PrintStream(OutputStream.nullOutputStream(), false, UTF_8), false);
        Stream.concat(request.headers().values().stream(), credentials().stream())
                .flatMap(value -> Stream.concat(
                        Stream.of(value, Percent.encode(value)),
                        SEPARATORS.splitAsStream(value).filter(part -> part.length() >= SHORTEST_PART)))
                .flatMap(value -> Secrets.forms(value).stream())
                .forEach(masks::hide);
        return masks.mask(text);
    }
}
