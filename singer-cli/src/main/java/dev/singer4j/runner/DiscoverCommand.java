package dev.singer4j.runner;

import static java.util.stream.Collectors.joining;

import dev.singer4j.ConfigException;
import dev.singer4j.catalog.Catalog;
import dev.singer4j.catalog.CatalogEntry;
import dev.singer4j.cli.Arguments;
import dev.singer4j.cli.Commands;
import dev.singer4j.cli.Console;
import dev.singer4j.cli.Flag;
import dev.singer4j.cli.Log;
import dev.singer4j.pipeline.Pipeline;
import dev.singer4j.schema.FieldType;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** {@code singer discover}. */
final class DiscoverCommand {
    private static final Flag JSON = new Flag("--json", "", "Print the catalog instead.");

    static final Commands.Command COMMAND = new Commands.Command(
            "discover",
            "[NAME]",
            "List a pipeline's streams and fields.",
            Stream.concat(Project.PIPELINE_FLAGS.stream(), Stream.of(JSON)).toList(),
            DiscoverCommand::run);

    private DiscoverCommand() {}

    private static int run(Arguments arguments, Console console, Log log) {
        Project project = new Project(arguments, console);
        Job job = Job.of(project.one(arguments.operands()), project, arguments);
        try (History history = new History()) {
            Pipeline pipeline =
                    Connectors.pipeline(job, project.settings(job.pipeline(), false, log), project, history, log);
            Catalog all = pipeline.discover().orElseThrow(() -> new ConfigException("The tap has no discovery."));
            Catalog chosen = all;
            try {
                chosen = project.within(job.pipeline(), "", () -> pipeline.choose(all));
            } catch (ConfigException e) {
                // The listing is what the user needs to mend the pattern.
                log.warn(log.describe(e));
            }
            console.print(
                    arguments.has(JSON)
                            ? chosen.toJson().toPrettyString()
                            : table(chosen).toString());
        }
        return 0;
    }

    private static TextTable table(Catalog catalog) {
        TextTable table = new TextTable("stream", "field", "type", "role", "selected");
        for (CatalogEntry entry : catalog.entries()) {
            FieldType type = entry.schema().map(FieldType::parse).orElse(FieldType.ANY);
            table.add(
                    entry.id(),
                    "",
                    "",
                    entry.replicationMethod().orElse("").toLowerCase(Locale.ROOT),
                    entry.selected() ? "yes" : "no");
            addFields(
                    table,
                    entry,
                    "",
                    type,
                    entry.selected() ? entry.deselectedByUser().apply(type) : FieldType.ANY);
        }
        return table;
    }

    private static void addFields(
            TextTable table, CatalogEntry entry, String prefix, FieldType type, FieldType selected) {
        Map<String, FieldType> kept = (selected.items() == null ? selected : selected.items()).fields();
        (type.items() == null ? type : type.items()).fields().forEach((name, field) -> {
            String path = prefix + name;
            String role = entry.keys().orElse(List.of()).contains(path)
                    ? "key"
                    : entry.replicationKey().equals(Optional.of(path)) ? "cursor" : "";
            String kinds = field.kinds().stream()
                    .map(kind -> kind.name().toLowerCase(Locale.ROOT).replace('_', '-'))
                    .collect(joining(" or "));
            table.add(entry.id(), path, kinds.isEmpty() ? "any" : kinds, role, kept.containsKey(name) ? "yes" : "no");
            addFields(table, entry, path + ".", field, kept.getOrDefault(name, FieldType.ANY));
        });
    }
}
