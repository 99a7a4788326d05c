package dev.singer4j.http;

import static java.util.Objects.requireNonNull;

import dev.singer4j.ConfigException;
import dev.singer4j.ExternalException;
import dev.singer4j.SingerException;
import dev.singer4j.config.Secrets;
import dev.singer4j.internal.RateLimits;
import dev.singer4j.internal.Threads;
import dev.singer4j.protocol.Json;
import dev.singer4j.tap.TapContext;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.node.StringNode;

/** Calls one JSON API, with credentials and retries, from any thread. Immutable: each {@code with} method returns a changed copy. */
public final class RestClient {
    private static final int EXCERPT_CHARS = 200;

    private final Transport transport;
    private final TapContext context;
    private final Pacer pacer;
    private final Refusals refusals;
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
        this.refusals = context.shared(Refusals.class, Refusals::new);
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

    /**
     * Returns a good answer that was read to its end. Throws a {@link ConfigException} if the server refuses the credentials,
     * and otherwise an {@link ExternalException}.
     */
    public Response send(Request request) {
        return send(request, Outcome.Wanted.ANYTHING);
    }

    Response send(Request request, Outcome.Wanted wanted) {
        return fetch(request, wanted, "")
                .orElseThrow(() ->
                        new ExternalException(transport.describe(request) + " got an answer that a rule ignores."));
    }

    /** Empty if a rule ignores the answer. {@code quotaAdvice} ends the error about a rate limit that does not pass. */
    Optional<Response> fetch(Request plain, Outcome.Wanted wanted, String quotaAdvice) {
        refusals.throwIfRefused(authenticator, () -> transport.secrets(plain));
        boolean refreshed = false;
        for (int tries = 1; ; tries++) {
            Request request = transport.isHome(plain) ? authorize(plain) : plain;
            pacer.awaitTurn();
            Response response;
            try {
                response = transport.exchange(request);
            } catch (IOException | JacksonException e) {
                String problem = e instanceof JacksonException bad
                        ? "got a body that " + Json.describe(bad)
                        : "failed" + transport.route(plain) + " (" + e.getMessage() + ")";
                Threads.sleep(waitAfter(transport.describe(plain) + " " + problem, tries, Duration.ZERO, ""));
                continue;
            }
            Optional<ResponseRule.Action> ruling = ruling(response);
            if (response.status() == 401 && ruling.isEmpty() && transport.isHome(plain)) {
                boolean renewedByAnother =
                        tries < retry.attempts() && !authorize(plain).equals(request);
                if (renewedByAnother || (!refreshed && authenticator.refresh(request))) {
                    refreshed |= !renewedByAnother;
                    continue;
                }
            }
            Outcome outcome = Outcome.of(response, wanted);
            switch (ruling.orElse(outcome.usualAction())) {
                case ACCEPT -> {
                    refusals.noteAccepted(authenticator);
                    return Optional.of(response);
                }
                case IGNORE -> {
                    return Optional.empty();
                }
                case FAIL -> throw failure(plain, request, response, outcome);
                case RETRY -> backOff(request, response, outcome, tries, quotaAdvice);
            }
            refreshed = false;
        }
    }

    boolean hasRuleFor(Response response) {
        return ruling(response).isPresent();
    }

    private Optional<ResponseRule.Action> ruling(Response response) {
        return rules.stream()
                .filter(rule -> rule.condition().test(response))
                .map(ResponseRule::action)
                .findFirst();
    }

    private SingerException failure(Request plain, Request sent, Response response, Outcome outcome) {
        String problem = problem(sent, response, outcome);
        return outcome == Outcome.REFUSED
                ? refusals.note(
                        new ConfigException(problem + "; check the credentials."),
                        response,
                        authenticator,
                        transport.secrets(plain),
                        !sent.equals(plain))
                : new ExternalException(problem + ".");
    }

    private String problem(Request sent, Response response, Outcome outcome) {
        String excerpt = transport
                .secrets(sent)
                .maskIn(context.log().mask(Outcome.complaint(response)))
                .strip();
        return transport.describe(sent) + " got HTTP " + response.status()
                + (outcome == Outcome.UNFINISHED
                        ? " with an unfinished result"
                        : response.status() / 100 == 2 ? " with an error" : "")
                + (excerpt.isEmpty()
                        ? ""
                        : " (" + excerpt.substring(0, Math.min(EXCERPT_CHARS, excerpt.length())) + ")");
    }

    private void backOff(Request sent, Response response, Outcome outcome, int tries, String quotaAdvice) {
        Duration wait = waitAfter(
                problem(sent, response, outcome),
                tries,
                new RateLimits(response.headers()).askedWait(response.status()).orElse(Duration.ZERO),
                outcome == Outcome.LIMITED ? quotaAdvice : "");
        if (outcome == Outcome.LIMITED) {
            pacer.pause(wait);
        }
        Threads.sleep(wait);
    }

    /** How long to wait before the next try. Throws if there is to be none. */
    private Duration waitAfter(String problem, int tries, Duration asked, String advice) {
        if (asked.compareTo(retry.longestWait()) > 0) {
            throw new ExternalException(problem + " on try " + tries + "; run again after "
                    + Instant.now().plus(asked).truncatedTo(ChronoUnit.SECONDS) + advice + ".");
        }
        if (tries >= retry.attempts()) {
            throw new ExternalException(problem + " on try " + tries + "; run again later" + advice + ".");
        }
        Duration wait = Collections.max(List.of(asked, retry.backoff(tries)));
        context.log().warn(problem + "; trying again in " + wait.toMillis() + " ms.");
        return wait;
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
}
