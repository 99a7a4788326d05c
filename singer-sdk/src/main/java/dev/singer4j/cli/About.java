package dev.singer4j.cli;

import static java.util.stream.Collectors.joining;

import dev.singer4j.config.ConfigSources;
import dev.singer4j.config.Setting;
import dev.singer4j.protocol.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What {@code --about} prints. */
record About(
        String name,
        String description,
        String version,
        String sdkVersion,
        List<String> capabilities,
        List<Setting<?>> settings) {

    String render(String format) {
        return switch (format.toLowerCase(Locale.ROOT)) {
            case "json" -> json().toPrettyString();
            case "markdown" -> "# " + name + "\n\n" + description + "\n\n## Settings\n\n" + markdownTable();
            case "text" -> text();
            default -> throw new Arguments.UsageException("--format must be text, json or markdown");
        };
    }

    private ObjectNode json() {
        return Json.object()
                .put("name", name)
                .put("description", description)
                .put("version", version)
                .put("sdk_version", sdkVersion)
                .set("capabilities", Json.array(capabilities))
                .set("settings", Setting.schemaOf(settings));
    }

    private String text() {
        StringBuilder text = new StringBuilder(name + " " + version + "\n" + description + "\n\nCapabilities: ")
                .append(String.join(", ", capabilities))
                .append("\n\nSettings (with --config ENV, also ")
                .append(ConfigSources.variableName(name, "setting"))
                .append("):");
        for (Row row : rows("", Setting.schemaOf(settings))) {
            text.append("\n  ").append(row.key()).append(" (").append(row.type());
            text.append(row.fallback().isEmpty() ? "" : "; " + row.fallback())
                    .append(")\n      ")
                    .append(row.description());
        }
        return text.toString().replace("`", "");
    }

    private String markdownTable() {
        StringJoiner table = new StringJoiner("\n").add("| Setting | Type | Default | Meaning |\n|---|---|---|---|");
        for (Row row : rows("", Setting.schemaOf(settings))) {
            table.add("| `" + row.key() + "` | " + row.type() + " | " + row.fallback() + " | "
                    + row.description().replace("|", "\\|") + " |");
        }
        return table.toString();
    }

    private record Row(String key, String type, String fallback, String description) {}

    private static List<Row> rows(String prefix, JsonNode group) {
        List<Row> rows = new ArrayList<>();
        group.path("properties").forEachEntry((key, schema) -> {
            String type = schema.has("enum")
                    ? String.join(", ", Json.texts(schema.get("enum")))
                    : schema.path("type").asString();
            String fallback = schema.has("default") ? "`" + Json.text(schema.get("default")) + "`" : "";
            String aliases = Json.texts(schema.path("x-aliases")).stream()
                    .map(alias -> "`" + alias + "`")
                    .collect(joining(", "));
            rows.add(new Row(
                    prefix + key,
                    schema.has("secret") ? "secret" : type,
                    Json.texts(group.path("required")).contains(key) ? "required" : fallback,
                    schema.path("description").asString() + (aliases.isEmpty() ? "" : " Also named " + aliases + ".")));
            if (!schema.has("x-unlisted")) {
                rows.addAll(rows(prefix + key + ".", schema));
            }
            rows.addAll(entryRows(prefix + key + "[].", schema.path("items"), group));
            rows.addAll(entryRows(prefix + key + ".<name>.", schema.path("additionalProperties"), group));
        });
        return rows;
    }

    /** An entry of a list or map may repeat the general settings, which are listed once. */
    private static List<Row> entryRows(String prefix, JsonNode entry, JsonNode general) {
        JsonNode own = entry.deepCopy();
        if (own.get("properties") instanceof ObjectNode members) {
            members.remove(general.path("properties").propertyNames());
        }
        return rows(prefix, own);
    }
}
