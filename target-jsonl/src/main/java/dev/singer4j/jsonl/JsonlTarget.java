package dev.singer4j.jsonl;

import dev.singer4j.config.Setting;
import dev.singer4j.target.Destination;
import dev.singer4j.target.Target;
import dev.singer4j.target.TargetContext;
import java.nio.file.Path;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** Appends each stream's records to a JSON Lines file. */
public final class JsonlTarget extends Target {
    enum Compression {
        NONE,
        GZIP
    }

    static final Setting<Path> DESTINATION_PATH =
            Setting.path("destination_path", "The folder to write in.").withDefault(".");
    static final Setting<String> CUSTOM_NAME = Setting.text(
                    "custom_name", "One file name for all streams, without its extension.")
            .withDefault("");
    static final Setting<Boolean> DO_TIMESTAMP_FILE = Setting.flag(
                    "do_timestamp_file", "Add the run's local start time to each file name.")
            .withDefault(true);
    static final Setting<Compression> COMPRESSION = Setting.choice(
                    "compression", "With `gzip`, files end in `.jsonl.gz`.", Compression.class)
            .withDefault("none");

    public JsonlTarget() {
        super(
                "target-jsonl",
                "Appends each stream's records to a JSON Lines file.",
                List.of(DESTINATION_PATH, CUSTOM_NAME, DO_TIMESTAMP_FILE, COMPRESSION));
    }

    public static void main(String[] args) {
        new JsonlTarget().launch(args);
    }

    @Override
    protected boolean copiesRecords() {
        return true;
    }

    @Override
    protected Destination open(TargetContext context) {
        return new JsonlDestination(context);
    }

    @Override
    public JsonNode storedState(TargetContext context) {
        try (Ledger ledger = new Ledger(context.get(DESTINATION_PATH), context.log())) {
            ledger.recoverIfIdle();
            return ledger.checkpoint(context.stateId()).state();
        }
    }
}
