package dev.singer4j.internal;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import okhttp3.Headers;

/**
 * What an answer's headers say about when to ask again.
 *
 * @param headers with names in lower case
 */
public record RateLimits(Map<String, List<String>> headers) {
    private static final Pattern REMAINING = Pattern.compile(".*rate-?limit.*-remaining.*");
    private static final Pattern RESET = Pattern.compile(".*rate-?limit.*-reset.*");

    /** A larger number is a time since 1970, and no wait. */
    private static final double EPOCH_SECONDS = 1e9;

    private static final double EPOCH_MILLIS = 1e12;

    /** Whether no request is left until the limit is reset. */
    public boolean isUsedUp() {
        return values(REMAINING).stream().anyMatch(left -> left.matches("0+(\\.0*)?"));
    }

    /** The wait in {@code Retry-After}, or else until a limit's reset. Many APIs name that in every answer, whatever is left. */
    public Optional<Duration> askedWait(int status) {
        boolean limited = isUsedUp() || (status == 429 && values(REMAINING).isEmpty());
        return retryAfter()
                .filter(wait -> !wait.isZero())
                .or(() -> values(RESET).stream()
                        .filter(reset -> limited)
                        .flatMap(reset -> waitFor(reset).stream())
                        .min(Duration::compareTo));
    }

    public Optional<Duration> retryAfter() {
        return first("retry-after").filter(text -> !text.matches("\\d{10,}")).flatMap(this::waitFor);
    }

    private List<String> values(Pattern name) {
        return headers.keySet().stream()
                .filter(name.asMatchPredicate())
                .sorted()
                .flatMap(found -> first(found).stream())
                .toList();
    }

    private Optional<String> first(String name) {
        return headers.getOrDefault(name, List.of()).stream().findFirst();
    }

    private Optional<Duration> waitFor(String text) {
        if (!text.matches("\\d{1,13}(\\.\\d+)?")) {
            return time(text).map(this::until);
        }
        double number = Double.parseDouble(text);
        long millis = (long) (number < EPOCH_MILLIS ? number * 1000 : number);
        return Optional.of(number < EPOCH_SECONDS ? Duration.ofMillis(millis) : until(Instant.ofEpochMilli(millis)));
    }

    /** By the server's clock, since ours may differ. */
    private Duration until(Instant time) {
        Instant now = first("date").flatMap(RateLimits::time).orElseGet(Instant::now);
        return time.isAfter(now) ? Duration.between(now, time) : Duration.ZERO;
    }

    private static Optional<Instant> time(String text) {
        try {
            return Optional.of(OffsetDateTime.parse(text).toInstant());
        } catch (DateTimeException e) {
            return Optional.ofNullable(new Headers.Builder()
                    .addUnsafeNonAscii("Date", text)
                    .build()
                    .getInstant("Date"));
        }
    }
}
