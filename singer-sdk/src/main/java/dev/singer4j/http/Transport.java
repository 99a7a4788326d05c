package dev.singer4j.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.singer4j.ConfigException;
import dev.singer4j.ExternalException;
import dev.singer4j.internal.BoundedInput;
import dev.singer4j.internal.Certificates;
import dev.singer4j.internal.Network;
import dev.singer4j.internal.Proxies;
import dev.singer4j.protocol.Json;
import dev.singer4j.tap.TapContext;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import okhttp3.ConnectionPool;
import okhttp3.FormBody;
import okhttp3.HttpUrl;
import okhttp3.Interceptor;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.RequestBody;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.StringNode;

/** Makes single tries of requests to one origin. The headers and body of a request go to no other. */
final class Transport {
    private static final int MAX_BODY_BYTES = 256 << 20;
    private static final int MAX_ERROR_BYTES = 1 << 20;
    private static final MediaType JSON = MediaType.get("application/json");
    /** OkHttp itself repeats a 408 or 503 at once, past the rate limit and the retry policy, unless it finds such a wait. */
    private static final String NO_SILENT_RETRY = "left-to-the-retry-policy";

    /** Making the first client reads the trusted certificates, which takes a quarter of a small run. */
    static final class Shared {
        static final OkHttpClient CLIENT = Network.client().build();

        private Shared() {}
    }

    private final HttpUrl given;
    private final HttpUrl base;
    private final OkHttpClient http;

    Transport(String baseUrl, TapContext context) {
        HttpUrl parsed = HttpUrl.parse(baseUrl);
        if (parsed == null) {
            throw new ConfigException("The API's address must be a URL that starts with http:// or https://.");
        }
        if (!parsed.username().isEmpty() || !parsed.password().isEmpty()) {
            throw new ConfigException(
                    "The API's address holds a login, which would not be sent; give it as basic authentication.");
        }
        given = parsed;
        base = given.encodedPath().endsWith("/")
                ? given
                : given.newBuilder().addPathSegment("").build();
        http = Shared.CLIENT
                .newBuilder()
                .connectTimeout(Duration.ofSeconds(30))

                // One limit for the whole call spares a timer for each 8 KiB read.
                .callTimeout(Duration.ofMinutes(10))
                .readTimeout(Duration.ZERO)
                .writeTimeout(Duration.ZERO)
                // Without pings, every further try would be made on the same dead HTTP/2 connection.
                .pingInterval(Duration.ofMinutes(1))
                .connectionPool(new ConnectionPool(256, 1, TimeUnit.MINUTES))
                .addNetworkInterceptor(this::keepSecretsAtHome)
                .addNetworkInterceptor(this::limitFollowUps)
                .build();
        context.onClose(http.connectionPool()::evictAll);
    }

    /** Throws a {@link JacksonException} for a 2xx answer that is not JSON, which may have been cut. */
    Response exchange(Request request) throws IOException {
        try (okhttp3.Response answer = http.newCall(build(request)).execute()) {
            InputStream body = answer.body().byteStream();
            byte[] bytes = answer.isSuccessful()
                    ? BoundedInput.read(body, MAX_BODY_BYTES)
                            .orElseThrow(() -> new ExternalException(
                                    describe(request) + " got a body of over 256 MiB; ask for smaller pages."))
                    : body.readNBytes(MAX_ERROR_BYTES);
            Map<String, List<String>> headers = answer.headers().toMultimap();
            headers.computeIfPresent(
                    "retry-after",
                    (name, waits) -> waits.stream()
                            .filter(wait -> !wait.equals(NO_SILENT_RETRY))
                            .toList());
            return new Response(answer.request().url().toString(), answer.code(), headers, parse(bytes, answer));
        } catch (IOException e) {
            Certificates.refuseIfAtFault(e, resolve(request).host());
            throw e;
        }
    }

    private static JsonNode parse(byte[] bytes, okhttp3.Response answer) {
        try {
            return answer.code() == 204 || (bytes.length == 0 && (answer.code() == 202 || !answer.isSuccessful()))
                    ? MissingNode.getInstance()
                    : Json.parse(bytes);
        } catch (JacksonException e) {
            if (answer.isSuccessful() && answer.code() != 202) {
                throw e;
            }
            return StringNode.valueOf(new String(bytes, UTF_8));
        }
    }

    private HttpUrl url(Request request) {
        HttpUrl.Builder url = resolve(request).newBuilder();
        request.query().forEach((name, values) -> {
            url.removeAllQueryParameters(name);
            values.forEach(value -> url.addQueryParameter(name, value));
        });
        return url.build();
    }

    RequestSecrets secrets(Request request) {
        return new RequestSecrets(request, url(request));
    }

    /** For an error to say that a proxy was on the way. */
    String route(Request request) {
        return Proxies.variableFor(resolve(request))
                .map(variable -> " through the proxy in " + variable)
                .orElse("");
    }

    private okhttp3.Request build(Request request) {
        okhttp3.Request.Builder builder =
                new okhttp3.Request.Builder().url(url(request)).header("Accept", "application/json");
        request.headers().forEach((name, value) -> {
            if (!name.matches("[!-9;-~]+") || !value.strip().chars().allMatch(c -> c >= ' ' && c <= '~')) {
                throw new ConfigException("The header '" + name + "' holds a line break or a character outside ASCII.");
            }
            builder.header(name, value.strip());
        });
        // OkHttp unpacks a body only if the choice of encoding is left to it, and prefers a body's type to the header.
        builder.removeHeader("Accept-Encoding");
        MediaType type = request.headers().keySet().stream().anyMatch("Content-Type"::equalsIgnoreCase) ? null : JSON;
        request.body()
                .ifPresent(
                        body -> builder.post(request.form() ? form(body) : RequestBody.create(Json.bytes(body), type)));
        return builder.tag(Request.class, request).build();
    }

    private static RequestBody form(JsonNode fields) {
        FormBody.Builder form = new FormBody.Builder();
        fields.forEachEntry((name, values) -> Request.texts(values).forEach(value -> form.add(name, value)));
        return form.build();
    }

    private HttpUrl resolve(Request request) {
        String path = request.path().replaceFirst("^/+", "");
        // The dot keeps a path such as items:search from being taken for a scheme.
        HttpUrl url = base.resolve(path.matches("(?is)https?://.*") ? path : "./" + path);
        if (url == null) {
            throw new ConfigException("The path of " + request + " is not valid in a URL.");
        }
        if (path.matches("(?is)https?://.*")) {
            return url;
        }
        HttpUrl.Builder full = url.newBuilder();
        base.queryParameterNames().stream()
                .filter(name -> url.queryParameter(name) == null)
                .forEach(name -> full.addQueryParameter(name, base.queryParameter(name)));
        return path.isEmpty() ? given : full.build();
    }

    /** The query is left out, since it may hold a key. */
    String describe(Request request) {
        return request.withPath(
                        resolve(request).newBuilder().username("").password("").toString())
                .toString();
    }

    boolean isHome(Request request) {
        return isHome(resolve(request));
    }

    private boolean isHome(HttpUrl url) {
        return base.scheme().equals(url.scheme()) && base.host().equals(url.host()) && base.port() == url.port();
    }

    /** On a redirect OkHttp drops only Authorization, but any header of ours, and the body, may hold a key. */
    private okhttp3.Response keepSecretsAtHome(Interceptor.Chain chain) throws IOException {
        Request ours = chain.request().tag(Request.class);
        okhttp3.Request.Builder outgoing = chain.request().newBuilder();
        if (ours != null && !isHome(chain.request().url())) {
            if (chain.request().body() != null) {
                throw new ExternalException(describe(ours) + " leads to another origin, "
                        + chain.request().url().host() + ", to which its body is not sent; check the base URL.");
            }
            ours.headers().keySet().forEach(outgoing::removeHeader);
        }
        return chain.proceed(outgoing.build());
    }

    private okhttp3.Response limitFollowUps(Interceptor.Chain chain) throws IOException {
        okhttp3.Response answer = chain.proceed(chain.request());
        int status = answer.code();
        // OkHttp would go on with a GET, and so without the filters and the page's token that are in the body.
        if (status >= 300 && status <= 302 && chain.request().body() != null) {
            answer.close();
            throw new ExternalException(
                    describe(requireNonNull(chain.request().tag(Request.class))) + " got HTTP " + status
                            + ", a redirect that would drop its body; use the address that it leads to, which may differ in its scheme or a closing slash.");
        }
        return status == 408 || status == 503
                ? answer.newBuilder().addHeader("Retry-After", NO_SILENT_RETRY).build()
                : answer;
    }
}
