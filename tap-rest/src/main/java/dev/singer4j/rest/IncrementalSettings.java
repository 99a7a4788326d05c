package dev.singer4j.rest;

import dev.singer4j.config.Config;
import dev.singer4j.config.Setting;
import dev.singer4j.http.JsonPath;
import dev.singer4j.protocol.Json;
import dev.singer4j.schema.Temporals;
import dev.singer4j.state.CursorValue;
import dev.singer4j.tap.Slice;
import dev.singer4j.tap.StreamDefinition;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.LongNode;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** The settings under {@code incremental}, or in a parameter of that type. */
final class IncrementalSettings {
    private enum RowOrder {
        ASC,
        DESC
    }

    private enum Format {
        AS_GIVEN,
        DATE,
        EPOCH_SECONDS,
        EPOCH_MILLIS
    }

    private static final Setting<String> CURSOR = Setting.text(
                    "cursor_path", "The field of the records that grows with each change.")
            .map(text -> new JsonPath(text).dotted())
            .required();
    private static final Setting<JsonNode> INITIAL = value("initial_value", "Where the first run starts.");
    private static final Setting<JsonNode> END =
            value("end_value", "Backfill up to, but without, this value. The bookmark is neither used nor moved.");
    static final Setting<String> START_PARAM =
            Setting.text("start_param", "The query parameter that takes the inclusive lower bound.");
    static final Setting<String> END_PARAM =
            Setting.text("end_param", "The one that takes the upper bound of a window or a backfill.");
    private static final Setting<Format> FORMAT = Setting.choice(
                    "param_format", "How a time is written in requests.", Format.class)
            .withDefault("as_given");
    private static final Setting<RowOrder> ORDER = Setting.choice(
            "row_order",
            "The order of the records: `asc` checkpoints as it goes, and `desc` stops at the bookmark.",
            RowOrder.class);
    private static final Setting<Integer> LAG = Setting.integer(
            "lag",
            "Look back this far: seconds for a date-time, days for a date, or else the cursor's own unit.",
            0,
            Integer.MAX_VALUE);
    private static final Setting<Integer> WINDOW =
            Setting.integer("window_days", "Ask for this many days at a time.", 1, 100_000);

    static final Setting<Config> INCREMENTAL = Setting.group(
            "incremental",
            "Read only what has changed.",
            List.of(
                    CURSOR,
                    INITIAL,
                    END,
                    START_PARAM,
                    END_PARAM,
                    FORMAT,
                    ORDER,
                    LAG,
                    WINDOW,
                    only("last_value_func", "max", "a bookmark only moves up"),
                    only("on_cursor_value_missing", "raise", "a record without a cursor value fails the run"),
                    only("range_start", "closed", "the lower bound is inclusive, and rows on it are not sent twice"),
                    only("range_end", "open", "the upper bound is exclusive"),
                    Setting.unsupported("primary_key", "rows at the bookmark are told apart by content", value -> true),
                    Setting.unsupported("convert", "use param_format")));

    private IncrementalSettings() {}

    private static Setting<Boolean> only(String key, String word, String reason) {
        return Setting.unsupported(key, reason, value -> value.stringValue("").equals(word));
    }

    private static Setting<JsonNode> value(String key, String description) {
        return Setting.json(
                key,
                "string",
                description,
                value -> CursorValue.of(value)
                        .orElseThrow(() -> new IllegalArgumentException("must be text or a number"))
                        .json());
    }

    static StreamDefinition apply(StreamDefinition plain, Config cursor) {
        String field = cursor.get(CURSOR);
        StreamDefinition definition = cursor.find(ORDER)
                .map(order -> order == RowOrder.ASC ? plain.sortedCursor(field) : plain.descendingCursor(field))
                .orElse(plain.cursor(field));
        definition = cursor.find(INITIAL).map(definition::from).orElse(definition);
        definition = cursor.find(END).map(definition::until).orElse(definition);
        definition =
                cursor.find(LAG).map(Integer::longValue).map(definition::lag).orElse(definition);
        return cursor.find(WINDOW)
                .map(Duration::ofDays)
                .map(definition::windows)
                .orElse(definition);
    }

    static boolean isBackfill(Config cursor) {
        return cursor.find(END).isPresent();
    }

    /** The values of the {@code {incremental.…}} placeholders. A bound that a slice lacks is null. */
    static ObjectNode bounds(Config cursor, Slice slice) {
        JsonNode start = format(cursor, slice.start(), false);
        return Json.object()
                .set("start_value", start)
                .set("last_value", start)
                .set("end_value", format(cursor, slice.end(), true))
                .set("initial_value", format(cursor, cursor.find(INITIAL).flatMap(CursorValue::of), false));
    }

    /** A cursor may count seconds or milliseconds since 1970, while the API takes the other, or a date. */
    private static Optional<Instant> asTime(CursorValue value) {
        if (!value.text().matches("\\d{10}|\\d{13}")) {
            return Optional.ofNullable(Temporals.instant(value.text()));
        }
        long number = Long.parseLong(value.text());
        return Optional.of(value.text().length() == 10 ? Instant.ofEpochSecond(number) : Instant.ofEpochMilli(number));
    }

    /** A bound is rounded outwards, so that the API leaves out no row that the slice wants. */
    private static JsonNode format(Config cursor, Optional<CursorValue> bound, boolean upper) {
        Instant time = bound.flatMap(IncrementalSettings::asTime).orElse(null);
        if (time == null || cursor.get(FORMAT) == Format.AS_GIVEN) {
            return bound.map(CursorValue::json).orElse(NullNode.getInstance());
        }
        if (cursor.get(FORMAT) == Format.DATE) {
            // The API's days may begin in any zone.
            return StringNode.valueOf(LocalDate.ofInstant(time, ZoneOffset.UTC)
                    .plusDays(upper ? 1 : -1)
                    .toString());
        }
        return LongNode.valueOf(
                (cursor.get(FORMAT) == Format.EPOCH_SECONDS ? time.getEpochSecond() : time.toEpochMilli())
                        + (upper && time.getNano() > 0 ? 1 : 0));
    }
}
