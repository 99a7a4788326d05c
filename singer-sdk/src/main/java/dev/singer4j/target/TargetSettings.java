package dev.singer4j.target;

import dev.singer4j.config.Setting;
import java.util.List;

/**
 * The settings of every target.
 *
 * @hidden
 */
public final class TargetSettings {
    public static final Setting<String> STATE_ID = Setting.text("state_id", "The name under which the state is stored.")
            .withDefault("default");

    static final Setting<Integer> LOCK_TIMEOUT = Setting.integer(
                    "lock_timeout", "Seconds to wait for another load, or another writer, to finish.", 0, 86_400)
            .withDefault(60);

    public static final Setting<Boolean> ALLOW_REPEATS = Setting.flag(
                    "allow_repeats", "Append even if the tap did not start from the stored bookmark.")
            .withDefault(false);

    public static final Setting<Boolean> VALIDATE_RECORDS = Setting.flag(
                    "validate_records", "Check each record against its full JSON Schema.")
            .withDefault(false);

    public static final Setting<Integer> MAX_MESSAGE_BYTES = Setting.integer(
                    "max_message_bytes", "The longest line accepted.", 1, 1 << 30)
            .withDefault(64 << 20);

    public static final Setting<Boolean> TRUST_END_OF_INPUT = Setting.flag(
                    "trust_end_of_input", "Take the end of another project's tap's output as proof that it finished.")
            .withDefault(false);

    static final List<Setting<?>> ALL =
            List.of(STATE_ID, LOCK_TIMEOUT, ALLOW_REPEATS, VALIDATE_RECORDS, MAX_MESSAGE_BYTES);

    private TargetSettings() {}
}
