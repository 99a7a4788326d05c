package dev.singer4j.simulation.api;

import dev.singer4j.simulation.model.Dice;
import dev.singer4j.simulation.model.Kind;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** The API's clock, which may be wrong, and how it writes times. Times are milliseconds since 1970. */
final class ApiClock {
    private enum Spelling {
        UTC,
        WITH_OFFSET,
        ZONELESS,
        EPOCH_MILLIS,
        EPOCH_SECONDS
    }

    private static final DateTimeFormatter LOCAL =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS", Locale.ROOT);

    private final Spelling spelling;
    private final ZoneOffset zone;
    private final int skewSeconds;

    /** Whether a proxy with the right time writes the {@code Date} header. */
    private final boolean behindProxy;

    private long last;

    ApiClock(Dice dice) {
        spelling = dice.oneOf(Spelling.values());
        zone = spelling == Spelling.UTC ? ZoneOffset.UTC : ZoneOffset.ofHours(dice.oneOf(-5, -5, 9));
        skewSeconds = dice.oneOf(0, -60, -60, -900, 90);
        behindProxy = dice.oneIn(3);
    }

    Instant date() {
        return Instant.now().plusSeconds(behindProxy ? 0 : skewSeconds);
    }

    /** The time of a write. Two writes share one only where times are whole seconds. */
    long tick() {
        last = Math.max(last + 1, System.currentTimeMillis() + skewSeconds * 1000L);
        return spelling == Spelling.EPOCH_SECONDS ? last / 1000 * 1000 : last;
    }

    Kind kind() {
        return switch (spelling) {
            case UTC, WITH_OFFSET -> Kind.INSTANT;
            case ZONELESS -> Kind.LOCAL_TIME;
            case EPOCH_MILLIS, EPOCH_SECONDS -> Kind.INTEGER;
        };
    }

    Object write(long time) {
        String local = LOCAL.format(Instant.ofEpochMilli(time).atOffset(zone));
        return switch (spelling) {
            case UTC, WITH_OFFSET -> local + zone;
            case ZONELESS -> local;
            case EPOCH_MILLIS -> time;
            case EPOCH_SECONDS -> time / 1000;
        };
    }

    /** It takes a bound only in its own spelling. */
    long read(String bound) {
        return switch (spelling) {
            case UTC, WITH_OFFSET -> OffsetDateTime.parse(bound).toInstant().toEpochMilli();
            case ZONELESS -> LocalDateTime.parse(bound).toInstant(zone).toEpochMilli();
            case EPOCH_MILLIS -> Long.parseLong(bound);
            case EPOCH_SECONDS -> Long.parseLong(bound) * 1000;
        };
    }

    @Override
    public String toString() {
        return "a clock that is %+d s off, with times such as %s%s"
                .formatted(
                        skewSeconds,
                        write(1_772_359_200_000L),
                        behindProxy ? ", behind a proxy with the right time" : "");
    }
}
