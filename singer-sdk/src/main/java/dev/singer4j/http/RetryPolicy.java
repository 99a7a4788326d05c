package dev.singer4j.http;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/**
 * How a request is repeated after a 408, a 5xx, a rate limit, an unfinished result, a broken connection or a cut body.
 *
 * @param attempts the most tries of one request
 * @param firstWait doubles after each try, and is shortened by up to half at random
 * @param longestWait caps that; a {@code Retry-After} or a rate limit's reset beyond it fails the request
 */
public record RetryPolicy(int attempts, Duration firstWait, Duration longestWait) {
    /** Eight tries, with waits from 250 ms to 15 minutes. */
    public static final RetryPolicy DEFAULT = new RetryPolicy(8, Duration.ofMillis(250), Duration.ofMinutes(15));

    public RetryPolicy {
        if (attempts < 1 || firstWait.isNegative() || longestWait.compareTo(firstWait) < 0) {
            throw new IllegalArgumentException("A retry policy needs an attempt, and waits in rising order");
        }
    }

    Duration backoff(int attempt) {
        double millis = Math.min(firstWait.toMillis() * Math.pow(2, attempt - 1), (double) longestWait.toMillis());
        return Duration.ofMillis((long) (millis * ThreadLocalRandom.current().nextDouble(0.5, 1)));
    }
}
