package dev.singer4j.config;

import dev.singer4j.ConfigException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Checked values for a list of settings. Immutable. */
public final class Config {
    private final Map<String, Object> values;
    private final Set<String> secrets;
    private final Map<Setting<?>, Optional<?>> defaults = new ConcurrentHashMap<>();

    private Config(Map<String, Object> values, Set<String> secrets) {
        this.values = values;
        this.secrets = secrets;
    }

    /** Checks every value, and throws one {@link ConfigException} that names all the problems. */
    public static Config of(List<Setting<?>> settings, ObjectNode json) {
        List<String> problems = new ArrayList<>();
        Config config = parse(settings, json, "", problems);
        if (!problems.isEmpty()) {
            throw new ConfigException("Setting " + String.join("; setting ", problems) + ".");
        }
        return config;
    }

    static Config parse(List<Setting<?>> settings, ObjectNode json, String prefix, List<String> problems) {
        List<String> known =
                settings.stream().flatMap(setting -> setting.keys().stream()).toList();
        for (String key : json.propertyNames()) {
            if (!known.contains(key)) {
                String remedy = Spelling.suggestion(key, known).orElse("--about lists them all");
                problems.add("'" + prefix + key + "' is unknown (" + remedy + ")");
            }
        }
        Map<String, Object> values = new HashMap<>();
        Set<String> secrets = new HashSet<>();
        for (Setting<?> setting : settings) {
            List<String> given =
                    setting.keys().stream().filter(json::hasNonNull).toList();
            if (given.stream().map(json::get).distinct().count() > 1) {
                problems.add(
                        "'" + prefix + given.get(0) + "' means the same as '" + given.get(1) + "', so give only one");
            } else if (!given.isEmpty()) {
                JsonNode value = json.get(given.get(0));
                setting.parse(value, prefix + given.get(0), problems)
                        .ifPresent(parsed -> values.put(setting.key(), parsed));
                if (setting.isSecret()) {
                    collectTexts(value, secrets);
                }
            } else if (setting.isRequired()) {
                problems.add("'" + prefix + setting.key() + "' is required");
            }
        }
        collectSecrets(values, secrets);
        return new Config(values, secrets);
    }

    private static void collectTexts(JsonNode value, Set<String> texts) {
        if (value.isValueNode()) {
            texts.add(value.asString());
        }
        value.forEach(part -> collectTexts(part, texts));
    }

    private static void collectSecrets(Object value, Set<String> secrets) {
        if (value instanceof Config group) {
            secrets.addAll(group.secrets);
        } else if (value instanceof Map<?, ?> map) {
            collectSecrets(map.values(), secrets);
        } else if (value instanceof Collection<?> parts) {
            parts.forEach(part -> collectSecrets(part, secrets));
        }
    }

    /** The value of a setting that is required or has a default. */
    public <T> T get(Setting<T> setting) {
        return find(setting).orElseThrow(() -> new ConfigException("Setting '" + setting.key() + "' is required."));
    }

    /** The value that the user gave, or else the default. */
    @SuppressWarnings("unchecked")
    public <T> Optional<T> find(Setting<T> setting) {
        return given(setting).or(() -> (Optional<T>) defaults.computeIfAbsent(setting, Setting::defaultValue));
    }

    /** The value that the user gave. */
    @SuppressWarnings("unchecked")
    public <T> Optional<T> given(Setting<T> setting) {
        return Optional.ofNullable((T) values.get(setting.key()));
    }

    /**
     * These values, with one changed. It is not checked.
     *
     * @hidden
     */
    public <T> Config with(Setting<T> setting, T value) {
        Map<String, Object> changed = new HashMap<>(values);
        changed.put(setting.key(), value);
        return new Config(changed, secrets);
    }

    /** The values of the secret settings, so that output can be cleared of them. */
    public Set<String> secrets() {
        return Set.copyOf(secrets);
    }
}
