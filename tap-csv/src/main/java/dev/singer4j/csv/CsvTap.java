package dev.singer4j.csv;

import dev.singer4j.ConfigException;
import dev.singer4j.config.Config;
import dev.singer4j.config.JsonFiles;
import dev.singer4j.config.Setting;
import dev.singer4j.protocol.Json;
import dev.singer4j.tap.ResumableStream;
import dev.singer4j.tap.Tap;
import dev.singer4j.tap.TapContext;
import dev.singer4j.tap.TapStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Reads CSV, Excel and JSON files, typed and incrementally. */
public final class CsvTap extends Tap {
    private static final Setting<List<Config>> FILES = Setting.listOf(
            "files",
            "What to read. An entry may also override any setting from `format` on.",
            Setting.group(
                    "file",
                    "One source.",
                    Stream.concat(Source.OWN.stream(), Source.OPTIONS.stream()).toList()));
    private static final Setting<Path> DEFINITION =
            Setting.path("csv_files_definition", "A JSON file with that list, in place of `files`.");

    public CsvTap() {
        super(
                "tap-csv",
                "Reads CSV, Excel and JSON files, typed and incrementally.",
                Stream.concat(Stream.of(FILES, DEFINITION), Source.OPTIONS.stream())
                        .toList());
    }

    public static void main(String[] args) {
        new CsvTap().launch(args);
    }

    @Override
    protected List<TapStream> streams(TapContext context) {
        List<Config> entries = context.config()
                .find(DEFINITION)
                .map(file -> Config.of(
                        List.of(FILES), Json.object().set(FILES.key(), JsonFiles.read(file, DEFINITION.key()))))
                .orElse(context.config())
                .find(FILES)
                .filter(list -> !list.isEmpty())
                .orElseThrow(() -> new ConfigException("Setting 'files' must list at least one entity and its path."));
        Map<String, List<Source>> entities = new LinkedHashMap<>();
        for (Config entry : entries) {
            // The SDK knows neither of the secrets in a definition file nor of those in a URL.
            entry.secrets().forEach(context.log()::hide);
            entry.get(Source.PATH).password().ifPresent(context.log()::hide);
            entities.computeIfAbsent(entry.get(Source.ENTITY), name -> new ArrayList<>())
                    .add(new Source(entry, context.config()));
        }

        Stores stores = new Stores(context);
        return entities.entrySet().stream()
                .<TapStream>map(entity -> new ResumableStream(entity.getKey()) {
                    @Override
                    protected Reading open(JsonNode bookmark) {
                        return new EntityReading(
                                entity.getKey(),
                                entity.getValue(),
                                bookmark,
                                stores,
                                context.shard(),
                                new Notes(entity.getKey(), context));
                    }
                })
                .toList();
    }
}
