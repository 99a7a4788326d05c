package dev.singer4j.tap;

import dev.singer4j.ConfigException;
import dev.singer4j.DataException;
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

        /** Its start, if that has passed on any source's clock. */
        Optional<CursorValue> pastStart(Instant now) {
            return start.filter(value -> value.instant()
                    .filter(time -> time.plusSeconds(SLACK_SECONDS).isBefore(now))
                    .isPresent());
        }

        private boolean isWithin(CursorValue value, long slack) {
            return value.compareTo(start.orElseThrow().plusSeconds(-slack)) >= 0
                    && (last || value.compareTo(end.orElseThrow().plusSeconds(slack)) < 0);
        }
    }

    private Windows() {}

    /** A stream without windows has one, for the whole range. */
    static List<Window> of(
            StreamDefinition definition, Optional<CursorValue> start, Optional<CursorValue> end, Instant now) {
        if (definition.window.isEmpty()) {
            return List.of(new Window(start, end, true));
        }
        CursorValue from = start.filter(value -> value.instant().isPresent() || end.isPresent())
                .orElseThrow(() -> new ConfigException("Stream '" + definition.name
                        + "' is read in windows, so it needs a time to start from; set start_date."));
        List<Window> windows = new ArrayList<>();
        for (boolean last = false; !last; ) {
            CursorValue to = from.plusSeconds(definition.window.get().toSeconds());
            if (to.compareTo(from) <= 0 || windows.size() == MAX_WINDOWS) {
                throw new ConfigException(
                        "The windows of stream '" + definition.name + "' are too short for a cursor that starts at "
                                + start.orElseThrow().text() + "; make them longer.");
            }
            last = end.map(limit -> to.compareTo(limit) >= 0)
                    .orElseGet(() -> to.instant().orElse(Instant.MAX).isAfter(now));
            windows.add(new Window(Optional.of(from), Optional.of(last ? end.orElse(to) : to), last));
            from = to;
        }
        return windows;
    }
}
