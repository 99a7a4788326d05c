package dev.singer4j.tap;

import dev.singer4j.ConfigException;
import dev.singer4j.DataException;
import dev.singer4j.config.Config;
import dev.singer4j.state.CursorValue;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Cuts a cursor's range into the slices that a source is asked for. */
final class Windows {
    private static final int MAX_WINDOWS = 100_000;

    /** A source that filters by whole days, or in its own zone, is off by up to this. */
    private static final long SLACK_SECONDS = 2 * 86_400;

    /** The {@code last} one of an ordinary run also takes what lies in the future. */
    record Window(Optional<CursorValue> start, Optional<CursorValue> end, boolean last) {

        /** Whether a value is this window's to send. One just outside comes again in a neighbour. */
        boolean takes(CursorValue value) {
            if (isWithin(value, 0)) {
                return true;
            }
            if (!isWithin(value, SLACK_SECONDS)) {
                throw new DataException("its window from " + start.orElseThrow().text() + " holds a record at "
                        + value.text() + ", so the source does not filter by this cursor");
            }
            return false;
        }

        private boolean isWithin(CursorValue value, long slack) {
            return value.compareTo(start.orElseThrow().plus(-slack)) >= 0
                    && (last || value.compareTo(end.orElseThrow().plus(slack)) < 0);
        }
    }

    private Windows() {}

    /** The windows of a read that uses no bookmark. */
    static List<Window> ofAll(StreamDefinition definition, Config config, Optional<CursorValue> end, Instant now) {
        return of(
                definition,
                definition.earliest.or(
                        () -> config.find(TapSettings.START_DATE).filter(date -> definition.window.isPresent())),
                end,
                now);
    }

    /** A stream without windows has one, for the whole range. */
    static List<Window> of(
            StreamDefinition definition, Optional<CursorValue> start, Optional<CursorValue> end, Instant now) {
        if (definition.window.isEmpty()) {
            return List.of(new Window(start, end, true));
        }
        CursorValue from = start.filter(value -> value.isTime() || end.isPresent())
                .orElseThrow(() -> new ConfigException("Stream '" + definition.name
                        + "' is read in windows, so it needs a time to start from; set start_date."));
        List<Window> windows = new ArrayList<>();
        for (boolean last = false; !last; ) {
            CursorValue to = from.plus(definition.window.get().toSeconds());
            if (to.compareTo(from) <= 0 || windows.size() == MAX_WINDOWS) {
                throw new ConfigException(
                        "The windows of stream '" + definition.name + "' are too short for a cursor that starts at "
                                + start.orElseThrow().text() + "; make them longer.");
            }
            last = end.map(limit -> to.compareTo(limit) >= 0).orElseGet(() -> to.isAfter(now));
            windows.add(new Window(Optional.of(from), Optional.of(last ? end.orElse(to) : to), last));
            from = to;
        }
        return windows;
    }
}
