package dev.singer4j.sql;

import dev.singer4j.DataException;
import dev.singer4j.config.Config;
import dev.singer4j.config.Setting;
import dev.singer4j.protocol.Json;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** What may change in a stream's tables once a load has set their shape. */
record Contract(Mode tables, Mode columns, Mode dataType) {
    enum Mode {
        EVOLVE,
        FREEZE,
        DISCARD_ROW,
        DISCARD_VALUE
    }

    /** The mode that applies to a change, and the level that it was set at. */
    record Verdict(Mode mode, String level) {}

    private static final Setting<Mode> TABLES =
            Setting.choice("tables", "For a new table.", Mode.class).withDefault("evolve");
    private static final Setting<Mode> COLUMNS =
            Setting.choice("columns", "For a new column.", Mode.class).withDefault("evolve");
    private static final Setting<Mode> DATA_TYPE = Setting.choice(
                    "data_type", "For a wider type or a variant column.", Mode.class)
            .withDefault("evolve");

    static final Setting<Config> SETTING = Setting.group(
                    "schema_contract",
                    "What may change: one mode for all levels, or one for each.",
                    List.of(TABLES, COLUMNS, DATA_TYPE))
            .expanding(value -> value.isString()
                    ? Json.object()
                            .set(TABLES.key(), value)
                            .set(COLUMNS.key(), value)
                            .set(DATA_TYPE.key(), value)
                    : value);

    static Contract of(StreamSettings settings) {
        Function<Setting<Mode>, Mode> mode = level -> settings.all(SETTING)
                .flatMap(group -> group.given(level).stream())
                .findFirst()
                .orElse(Mode.EVOLVE);
        return new Contract(mode.apply(TABLES), mode.apply(COLUMNS), mode.apply(DATA_TYPE));
    }

    /** Whether a row may be loaded with a part missing. */
    boolean discards() {
        return Stream.of(tables, columns, dataType)
                .anyMatch(mode -> mode == Mode.DISCARD_ROW || mode == Mode.DISCARD_VALUE);
    }

    Verdict judge(Need need) {
        if (need.isMetadata()) {
            return new Verdict(Mode.EVOLVE, "");
        }
        if (need.isTable() && tables != Mode.EVOLVE) {
            return new Verdict(tables, TABLES.key());
        }
        if (need.isTypeChange()) {
            return onTypeChange(need.table());
        }
        boolean applies = need.table().settled && (!need.isTable() || columns == Mode.FREEZE);
        return new Verdict(applies ? columns : Mode.EVOLVE, COLUMNS.key());
    }

    Verdict onTypeChange(Table table) {
        if (table.settled && dataType != Mode.EVOLVE) {
            return new Verdict(dataType, DATA_TYPE.key());
        }
        return new Verdict(table.settled && columns == Mode.FREEZE ? columns : Mode.EVOLVE, COLUMNS.key());
    }

    static DataException violation(String subject, Need need, Verdict verdict) {
        return new DataException(subject + " " + need.describe() + ", but schema_contract has '" + verdict.level()
                + "' frozen; relax it and run again, and nothing is skipped.");
    }
}
