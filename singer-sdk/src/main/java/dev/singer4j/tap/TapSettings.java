package dev.singer4j.tap;

import dev.singer4j.config.Setting;
import dev.singer4j.mapping.StreamMaps;
import dev.singer4j.state.CursorValue;
import java.util.List;
import tools.jackson.databind.node.StringNode;

/** The settings of every tap. */
final class TapSettings {
    static final Setting<Integer> CHECKPOINT_ROWS = Setting.integer(
                    "checkpoint_rows",
                    "The number of records between STATE messages, where a stream can checkpoint.",
                    1,
                    Integer.MAX_VALUE)
            .withDefault(10_000);
    static final Setting<Integer> CONCURRENCY = Setting.integer(
                    "concurrency", "How many partitions of a stream are read at once.", 1, 256)
            .withDefault(1);
    static final Setting<CursorValue> START_DATE =
            time("start_date", "Read nothing before this, in streams with a time cursor.");
    static final Setting<CursorValue> END_DATE = time(
            "end_date",
            "Backfill those streams up to, but without, this time. Their bookmarks are neither used nor moved.");
    static final Setting<Boolean> ACTIVATE_VERSION = Setting.flag(
                    "emit_activate_version_messages",
                    "Send ACTIVATE_VERSION after each snapshot, so that other projects' targets retire absent rows.")
            .withDefault(false);

    static final List<Setting<?>> ALL = List.of(
            CHECKPOINT_ROWS,
            CONCURRENCY,
            START_DATE,
            END_DATE,
            StreamMaps.RULES,
            StreamMaps.CONSTANTS,
            ACTIVATE_VERSION,
            BatchingSink.SETTING);

    private TapSettings() {}

    private static Setting<CursorValue> time(String key, String description) {
        return Setting.text(key, description)
                .map(text -> CursorValue.of(StringNode.valueOf(text.strip()))
                        .filter(CursorValue::isTime)
                        .orElseThrow(() -> new IllegalArgumentException(
                                "must be a date or time such as 2026-03-01 or 2026-03-01T10:00:00Z")));
    }
}
