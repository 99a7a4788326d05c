package dev.singer4j.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.singer4j.ConfigException;
import dev.singer4j.protocol.Json;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/**
 * Gathers settings from the arguments of {@code --config}.
 *
 * @hidden
 */
public final class ConfigSources {
    private static final String ENVIRONMENT = "ENV";

    private ConfigSources() {}

    /** Later files override earlier ones key by key, and the environment, if {@code ENV} is listed, overrides them all. */
    public static ObjectNode gather(
            String connector, List<Setting<?>> settings, List<String> sources, Map<String, String> environment) {
        ObjectNode merged = Json.object();
        for (String source : sources) {
            if (!source.equals(ENVIRONMENT)) {
                override(merged, JsonFiles.readSettings(source, "config"), settings);
            }
        }
        if (sources.contains(ENVIRONMENT)) {
            override(merged, fromEnvironment(connector, settings, environment), settings);
        }
        return merged;
    }

    public static String variableName(String connector, String key) {
        return (connector + "_" + key).toUpperCase(Locale.ROOT).replaceAll("[^A-Z0-9]", "_");
    }

    private static void override(ObjectNode merged, ObjectNode later, List<Setting<?>> settings) {
        settings.stream()
                .filter(setting -> setting.keys().stream().anyMatch(later::has))
                .forEach(setting -> merged.remove(setting.keys()));
        merged.setAll(later);
    }

    private static ObjectNode fromEnvironment(
            String connector, List<Setting<?>> settings, Map<String, String> environment) {
        ObjectNode json = Json.object();
        for (Setting<?> setting : settings) {
            for (String key : setting.keys()) {
                String variable = variableName(connector, key);
                String text = environment.get(variable);
                if (text != null) {
                    boolean isJson = setting.isStructured() && text.matches("(?s)\\s*[\\[{].*");
                    json.set(key, isJson ? parse(variable, text) : StringNode.valueOf(text));
                }
            }
        }
        return json;
    }

    private static JsonNode parse(String variable, String text) {
        try {
            return Json.parseDocument(text.getBytes(UTF_8));
        } catch (JacksonException e) {
            throw new ConfigException("The variable " + variable + " " + Json.describe(e) + ".");
        }
    }
}
