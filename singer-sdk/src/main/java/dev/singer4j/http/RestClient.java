package dev.singer4j.http;

import static java.util.Objects.requireNonNull;

import dev.singer4j.ExternalException;
import dev.singer4j.config.Secrets;
import dev.singer4j.internal.Threads;
import dev.singer4j.protocol.Json;
import dev.singer4j.tap.TapContext;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import okhttp3.Headers;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.StringNode;

/** Calls one JSON API, with credentials and retries, from any thread. Immutable: each {@code with} method returns a changed copy. */
public final class RestClient {
    private static final int EXCERPT_CHARS = 200;

    /** A body with no other field is no record. */
    private static final Set<String> ERROR_FIELDS =
            Set.of("error", "errors", "message", "status", "code", "ok", "success");

    private final Transport transport;
    private final TapContext context;
    private final Pacer pacer;
    private final Authenticator authenticator;
    private final RetryPolicy retry;
    private final List<ResponseRule> rules;

    private RestClient(
            Transport transport,
            TapContext context,
            Authenticator authenticator,
            RetryPolicy retry,
            List<ResponseRule> rules) {
        this.transport = transport;
        this.context = context;
        this.pacer = context.shared(Pacer.class, Pacer::new);
        this.authenticator = authenticator;
        this.retry = retry;
        this.rules = rules;
    }

    /** Starts the slow part of making a client on another thread. A tap may call this first thing in {@code main}. */
    public static void prepare() {
        Threads.start("singer-http", () -> requireNonNull(Transport.Shared.CLIENT));
    }

    /** A client for the paths below {@code baseUrl}, which lives until the run ends. */
    public static RestClient of(String baseUrl, TapContext context) {
        Secrets.in(StringNode.valueOf(baseUrl), List.of()).forEach(context.log()::hide);
        return new RestClient(
                new Transport(baseUrl, context), context, Authenticator.none(), RetryPolicy.DEFAULT, List.of());
    }

    /** Replaces the credentials, of which there are none at first. */
    public RestClient with(Authenticator credentials) {
        return new RestClient(transport, context, credentials, retry, rules);
    }

    /** Replaces {@link RetryPolicy#DEFAULT}. */
    public RestClient with(RetryPolicy policy) {
        return new RestClient(transport, context, authenticator, policy, rules);
    }

    /** Adds a rule after those that it has. */
    public RestClient with(ResponseRule rule) {
        return new RestClient(
                transport,
                context,
                authenticator,
                retry,
                Stream.concat(rules.stream(), Stream.of(rule)).toList());
    }

    /** Spaces requests evenly. The limit holds for all the clients of the tap together, and the strictest one counts. */
    public RestClient limitedTo(int requests, Duration period) {
        pacer.limit(requests, period);
        return this;
    }

    /** Returns a good answer that was read to its end, or throws an {@link ExternalException}. */
    public Response send(Request request) {
        return fetch(request, false)
                .orElseThrow(() ->
                        new ExternalException(transport.describe(request) + " got an answer that a rule ignores."));
    }

    /** Empty if a rule ignores the answer. With {@code enveloped}, a body that reports an error is one. */
    Optional<Response> fetch(Request plain, boolean enveloped) {
        boolean refreshed = false;
        for (int tries = 1; ; tries++) {
            Request request = transport.isHome(plain) ? authorize(plain) : plain;
            pacer.awaitTurn();
            Response response;
            try {
                response = transport.exchange(request);
            } catch (IOException | JacksonException e) {
                backOff(
                        plain,
                        e instanceof JacksonException bad
                                ? "got a body that " + Json.describe(bad)
                                : "failed (" + e.getMessage() + ")",
                        tries,
                        Optional.empty());
                continue;
            }
            Optional<ResponseRule.Action> ruling = rules.stream()
                    .filter(rule -> rule.condition().test(response))
                    .map(ResponseRule::action)
                    .findFirst();
            if (response.status() == 401 && ruling.isEmpty() && transport.isHome(plain)) {
                boolean renewedByAnother =
                        tries < retry.attempts() && !authorize(plain).equals(request);
                if (renewedByAnother || (!refreshed && authenticator.refresh(request))) {
                    refreshed |= !renewedByAnother;
                    continue;
                }
            }
            switch (ruling.orElseGet(() -> usualAction(response, enveloped))) {
                case ACCEPT -> {
                    return Optional.of(response);
                }
                case IGNORE -> {
                    return Optional.empty();
                }
                case FAIL ->
                    throw new ExternalException(transport.describe(plain) + " " + problem(response)
                            + (response.status() == 401 || response.status() == 403
                                    ? "; check the credentials."
                                    : "."));
                case RETRY -> backOff(plain, problem(response), tries, Optional.of(response));
            }
            refreshed = false;
        }
    }

    private static ResponseRule.Action usualAction(Response response, boolean enveloped) {
        int status = response.status();
        if (status == 408
                || status == 429
                || status >= 500
                || (status == 403 && retryAfter(response).isPresent())) {
            return ResponseRule.Action.RETRY;
        }
        return status / 100 != 2
                        || ((enveloped
                                        || ERROR_FIELDS.containsAll(
                                                response.body().propertyNames()))
                                && reportsError(response.body()))
                ? ResponseRule.Action.FAIL
                : ResponseRule.Action.ACCEPT;
    }

    /** GraphQL and some other APIs answer 200 whatever happens, and may send a part of the data with the error. */
    private static boolean reportsError(JsonNode body) {
        return Stream.of("error", "errors")
                        .map(body::path)
                        .anyMatch(error ->
                                !error.isEmpty() || !error.stringValue("").isEmpty() || error.booleanValue(false))
                || body.path("status").stringValue("").matches("(?i)error|fail|failed|failure")
                || Stream.of("ok", "success").anyMatch(flag -> !body.path(flag).booleanValue(true));
    }

    private String problem(Response response) {
        JsonNode body = response.status() / 100 == 2 && response.body().has("errors")
                ? response.body().get("errors")
                : response.body();
        String excerpt = body.isMissingNode()
                ? ""
                : context.log()
                        .mask(body.isString() ? body.stringValue() : Json.text(body))
                        .strip();
        return "got HTTP " + response.status() + (response.status() / 100 == 2 ? " with an error" : "")
                + (excerpt.isEmpty()
                        ? ""
                        : " (" + excerpt.substring(0, Math.min(EXCERPT_CHARS, excerpt.length())) + ")");
    }

    private void backOff(Request request, String problem, int tries, Optional<Response> response) {
        Duration wait = response.flatMap(RestClient::retryAfter).orElse(retry.backoff(tries));
        String failure = transport.describe(request) + " " + problem;
        if (tries >= retry.attempts() || wait.compareTo(retry.longestWait()) > 0) {
            throw new ExternalException(failure + " on try " + tries + "; run again later.");
        }
        context.log().warn(failure + "; trying again in " + wait.toMillis() + " ms.");
        if (response.filter(answer -> answer.status() == 429).isPresent()) {
            pacer.pause(wait);
        }
        Threads.sleep(wait);
    }

    private Request authorize(Request plain) {
        Request authorized = authenticator.authorize(plain);
        Set<String> added = new HashSet<>(authorized.headers().values());
        authorized.query().values().forEach(added::addAll);
        added.removeAll(plain.headers().values());
        plain.query().values().forEach(added::removeAll);
        added.forEach(value ->
                context.log().hide(value.strip().substring(value.strip().lastIndexOf(' ') + 1)));
        return authorized;
    }

    private static Optional<Duration> retryAfter(Response response) {
        return response.header("Retry-After")
                .flatMap(value -> value.matches("\\d{1,9}(\\.\\d+)?")
                        ? Optional.of(Duration.ofMillis((long) (Double.parseDouble(value) * 1000)))
                        : Optional.ofNullable(new Headers.Builder()
                                        .addUnsafeNonAscii("Date", value)
                                        .build()
                                        .getInstant("Date"))
                                .map(time -> Duration.between(Instant.now(), time))
                                .filter(wait -> !wait.isNegative()));
    }
}
