package dev.singer4j.http;

import dev.singer4j.ConfigException;
import dev.singer4j.ExternalException;
import dev.singer4j.cli.Log;
import dev.singer4j.internal.Threads;
import dev.singer4j.protocol.Json;
import dev.singer4j.tap.TapContext;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;
import okhttp3.Headers;
import okhttp3.HttpUrl;
import okhttp3.Interceptor;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.RequestBody;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** Calls one JSON API, with credentials and retries. Immutable: each {@code with} method returns a changed copy. */
public final class RestClient {
    private static final int MAX_BODY_BYTES = 256 << 20;
    private static final MediaType JSON = MediaType.get("application/json");

    /** One try's outcome: a response, or a problem that completes a sentence about the request. */
    private record Attempt(@Nullable Response response, int status, String problem, Optional<Duration> retryAfter) {
        boolean isTransient() {
            return status == 0 || status == 408 || status == 429 || status >= 500;
        }
    }

    private final HttpUrl base;
    private final OkHttpClient http;
    private final Log log;
    private final Authenticator authenticator;
    private final RetryPolicy retry;

    private RestClient(HttpUrl base, OkHttpClient http, Log log, Authenticator authenticator, RetryPolicy retry) {
        this.base = base;
        this.http = http;
        this.log = log;
        this.authenticator = authenticator;
        this.retry = retry;
    }

    /** A client for the paths below {@code baseUrl}, which lives until the run ends. */
    public static RestClient of(String baseUrl, TapContext context) {
        HttpUrl base = HttpUrl.parse(baseUrl.endsWith("/") ? baseUrl : baseUrl + "/");
        if (base == null) {
            throw new ConfigException("The API's address must be a URL that starts with http:// or https://.");
        }
        OkHttpClient http = new OkHttpClient.Builder()
                .connectTimeout(Duration.ofSeconds(30))
                .readTimeout(Duration.ofMinutes(5))
                .addNetworkInterceptor(chain -> keepHeadersAtHome(base, chain))
                .build();
        context.onClose(http.connectionPool()::evictAll);
        return new RestClient(base, http, context.log(), Authenticator.none(), RetryPolicy.DEFAULT);
    }

    public RestClient with(Authenticator credentials) {
        return new RestClient(base, http, log, credentials, retry);
    }

    public RestClient with(RetryPolicy policy) {
        return new RestClient(base, http, log, authenticator, policy);
    }

    /** Returns a 2xx answer that was read to its end, or throws an {@link ExternalException}. */
    public Response send(Request request) {
        boolean refreshed = false;
        for (int tries = 1; ; tries++) {
            Attempt attempt = attempt(request);
            if (attempt.response() != null) {
                return attempt.response();
            }
            String problem = describe(request) + " " + attempt.problem();
            if (attempt.status() == 401 && !refreshed && authenticator.refresh()) {
                refreshed = true;
                continue;
            }
            if (!attempt.isTransient()) {
                throw new ExternalException(problem
                        + (attempt.status() == 401 || attempt.status() == 403 ? "; check the credentials." : "."));
            }
            Duration wait = attempt.retryAfter().orElse(retry.backoff(tries));
            if (tries >= retry.attempts() || wait.compareTo(retry.longestWait()) > 0) {
                throw new ExternalException(problem + " on try " + tries + "; run again later.");
            }
            log.warn(problem + "; trying again in " + wait.toMillis() + " ms.");
            Threads.sleep(wait);
            refreshed = false;
        }
    }

    private Attempt attempt(Request request) {
        try (okhttp3.Response answer = http.newCall(build(request)).execute()) {
            if (!answer.isSuccessful()) {
                String excerpt = log.mask(answer.peekBody(8192).string()).strip();
                String detail =
                        excerpt.isEmpty() ? "" : " (" + excerpt.substring(0, Math.min(200, excerpt.length())) + ")";
                return new Attempt(
                        null, answer.code(), "got HTTP " + answer.code() + detail, retryAfter(answer.headers()));
            }
            byte[] bytes = answer.body().byteStream().readNBytes(MAX_BODY_BYTES + 1);
            if (bytes.length > MAX_BODY_BYTES) {
                throw new ExternalException(describe(request) + " got a body of over 256 MiB; ask for smaller pages.");
            }
            JsonNode body = answer.code() == 204 ? MissingNode.getInstance() : Json.parse(bytes);
            Response response = new Response(
                    answer.request().url().toString(), answer.headers().toMultimap(), body);
            return new Attempt(response, answer.code(), "", Optional.empty());
        } catch (JacksonException e) {
            return new Attempt(null, 0, "got a body that " + Json.describe(e), Optional.empty());
        } catch (IOException e) {
            return new Attempt(null, 0, "failed (" + e.getMessage() + ")", Optional.empty());
        }
    }

    private okhttp3.Request build(Request plain) {
        HttpUrl url = resolve(plain);
        Request request = isSameOrigin(base, url) ? authorize(plain) : plain;
        HttpUrl.Builder withQuery = url.newBuilder();
        request.query().forEach(withQuery::setQueryParameter);
        okhttp3.Request.Builder builder =
                new okhttp3.Request.Builder().url(withQuery.build()).header("Accept", "application/json");
        request.headers().forEach((name, value) -> {
            if (!value.strip().chars().allMatch(c -> c >= ' ' && c <= '~')) {
                throw new ConfigException(
                        "The value of the " + name + " header holds a line break or a character outside ASCII.");
            }
            builder.header(name, value.strip());
        });
        request.body().ifPresent(body -> builder.post(RequestBody.create(Json.bytes(body), JSON)));
        return builder.tag(Request.class, request).build();
    }

    private Request authorize(Request plain) {
        Request authorized = authenticator.authorize(plain);
        Stream.concat(authorized.headers().values().stream(), authorized.query().values().stream())
                .filter(value ->
                        !plain.headers().containsValue(value) && !plain.query().containsValue(value))
                .forEach(value -> log.hide(value.substring(value.strip().lastIndexOf(' ') + 1)));
        return authorized;
    }

    private HttpUrl resolve(Request request) {
        HttpUrl url = base.resolve(request.path().replaceFirst("^/+", ""));
        if (url == null) {
            throw new ConfigException("The path of " + request + " is not valid in a URL.");
        }
        return url;
    }

    /** The query is left out, since it may hold a key. */
    private String describe(Request request) {
        return (request.body().isPresent() ? "POST " : "GET ")
                + resolve(request)
                        .newBuilder()
                        .username("")
                        .password("")
                        .query(null)
                        .build();
    }

    /** On a redirect OkHttp drops only Authorization, but any header of ours may hold a key. */
    private static okhttp3.Response keepHeadersAtHome(HttpUrl base, Interceptor.Chain chain) throws IOException {
        Request ours = chain.request().tag(Request.class);
        okhttp3.Request.Builder outgoing = chain.request().newBuilder();
        if (ours != null && !isSameOrigin(base, chain.request().url())) {
            ours.headers().keySet().forEach(outgoing::removeHeader);
        }
        return chain.proceed(outgoing.build());
    }

    private static boolean isSameOrigin(HttpUrl first, HttpUrl second) {
        return first.scheme().equals(second.scheme())
                && first.host().equals(second.host())
                && first.port() == second.port();
    }

    private static Optional<Duration> retryAfter(Headers headers) {
        String value = headers.get("Retry-After");
        if (value != null && value.matches("\\d{1,9}(\\.\\d+)?")) {
            return Optional.of(Duration.ofMillis((long) (Double.parseDouble(value) * 1000)));
        }
        return Optional.ofNullable(headers.getInstant("Retry-After"))
                .map(time -> Duration.between(Instant.now(), time))
                .filter(wait -> !wait.isNegative());
    }

    private static void sleep(Duration wait) {
        try {
            Thread.sleep(wait.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ExternalException("Interrupted while waiting to repeat a request.", e);
        }
    }
}
