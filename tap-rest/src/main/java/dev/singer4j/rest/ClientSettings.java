package dev.singer4j.rest;

import dev.singer4j.config.Config;
import dev.singer4j.config.Setting;
import dev.singer4j.http.RestClient;
import dev.singer4j.http.RetryPolicy;
import dev.singer4j.tap.TapContext;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** The settings under {@code client}. */
final class ClientSettings {
    static final Setting<String> BASE_URL = Setting.text(
                    "base_url", "The URL that paths are below. Credentials go only to its origin.")
            .required();
    static final Setting<Map<String, String>> HEADERS =
            Setting.mapOf("headers", "Headers to send.", Setting.text("header", "Its value."));

    private static final Setting<Integer> REQUESTS = Setting.integer(
                    "requests", "The most requests in that time, spaced evenly.", 1, Integer.MAX_VALUE)
            .required();
    private static final Setting<Integer> SECONDS =
            Setting.integer("seconds", "The time.", 1, 86_400).withDefault(1);
    private static final Setting<Config> RATE_LIMIT =
            Setting.group("rate_limit", "A limit on all the tap's requests together.", List.of(REQUESTS, SECONDS));
    private static final Setting<Integer> ATTEMPTS = Setting.integer(
                    "max_attempts", "The most tries of a request.", 1, 1000)
            .withDefault(RetryPolicy.DEFAULT.attempts());

    static final List<Setting<?>> ALL =
            List.of(BASE_URL, HEADERS, AuthSettings.AUTH, PaginatorSettings.PAGINATOR, RATE_LIMIT, ATTEMPTS);

    private ClientSettings() {}

    static RestClient open(Config client, TapContext context) {
        RestClient plain = RestClient.of(client.get(BASE_URL), context)
                .with(new RetryPolicy(
                        client.get(ATTEMPTS), RetryPolicy.DEFAULT.firstWait(), RetryPolicy.DEFAULT.longestWait()));
        client.find(RATE_LIMIT)
                .ifPresent(limit -> plain.limitedTo(limit.get(REQUESTS), Duration.ofSeconds(limit.get(SECONDS))));
        return client.find(AuthSettings.AUTH)
                .map(auth -> plain.with(AuthSettings.build(auth, context)))
                .orElse(plain);
    }
}
