package dev.singer4j.config;

import dev.singer4j.protocol.Json;
import dev.singer4j.schema.JavaValues;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * One setting, declared once. Validation, {@code --about}, the environment variable and the reference docs all derive
 * from it. Instances are immutable.
 */
public final class Setting<T> {
    /** Turns JSON into a value, or throws {@link IllegalArgumentException} with words that follow the setting's name. */
    interface Parser<T> {
        T parse(JsonNode value, String path, List<String> problems);
    }

    private record Traits(
            List<String> aliases,
            boolean required,
            boolean secret,
            @Nullable JsonNode fallback) {}

    private final String key;
    private final ObjectNode schema;
    private final Parser<T> parser;
    private final Traits traits;

    private Setting(String key, ObjectNode schema, Parser<T> parser, Traits traits) {
        this.key = key;
        this.schema = schema;
        this.parser = parser;
        this.traits = traits;
    }

    private static <T> Setting<T> of(String key, String type, String description, Parser<T> parser) {
        ObjectNode schema = Json.object().put("type", type).put("description", description);
        return new Setting<>(key, schema, parser, new Traits(List.of(), false, false, null));
    }

    /** A setting of any JSON type. The parser refuses a value with words such as "must be a list". */
    public static <T> Setting<T> json(String key, String type, String description, Function<JsonNode, T> parser) {
        return of(key, type, description, (value, path, problems) -> parser.apply(value));
    }

    /** A text. A whole number is taken for its digits. */
    public static Setting<String> text(String key, String description) {
        return json(key, "string", description, Values::text);
    }

    /** True or false, also as words such as {@code yes} and {@code off}. */
    public static Setting<Boolean> flag(String key, String description) {
        return json(key, "boolean", description, Values::flag);
    }

    /** A whole number between inclusive bounds, quoted or not. */
    public static Setting<Integer> integer(String key, String description, int min, int max) {
        Setting<Integer> setting = json(key, "integer", description, value -> Values.integer(value, min, max));
        setting.schema.put("minimum", min).put("maximum", max);
        return setting;
    }

    /** An object of any content. */
    public static Setting<ObjectNode> object(String key, String description) {
        return json(key, "object", description, Values::object);
    }

    /** A file or folder. A leading {@code ~/} is the home folder. */
    public static Setting<Path> path(String key, String description) {
        return json(key, "string", description, Values::path);
    }

    /** A list of names, or a single one. */
    public static Setting<List<String>> names(String key, String description) {
        Setting<List<String>> setting = json(key, "array", description, Values::names);
        setting.schema.putObject("items").put("type", "string");
        return setting;
    }

    /** One of an enum's constants, in any letter case. */
    public static <E extends Enum<E>> Setting<E> choice(String key, String description, Class<E> type) {
        return choice(key, description, type, Map.of());
    }

    /** One of an enum's constants, in any letter case, or another word for one. */
    public static <E extends Enum<E>> Setting<E> choice(
            String key, String description, Class<E> type, Map<String, E> synonyms) {
        Map<String, E> choices = new LinkedHashMap<>();
        for (E constant : type.getEnumConstants()) {
            choices.put(constant.name().toLowerCase(Locale.ROOT), constant);
        }
        choices.putAll(new TreeMap<>(synonyms));
        Setting<E> setting = json(key, "string", description, value -> Values.choice(value, choices));
        setting.schema.set("enum", Json.array(choices.keySet()));
        return setting;
    }

    /** An object of further settings. */
    public static Setting<Config> group(String key, String description, List<Setting<?>> members) {
        Setting<Config> setting = of(
                key,
                "object",
                description,
                (value, path, problems) -> Config.parse(members, Values.object(value), path + ".", problems));
        setting.schema.setAll(schemaOf(members));
        return setting;
    }

    /** An object whose keys the user chooses, and whose values each follow {@code entry}. */
    public static <T> Setting<Map<String, T>> mapOf(String key, String description, Setting<T> entry) {
        Setting<Map<String, T>> setting = of(key, "object", description, (value, path, problems) -> {
            Map<String, T> entries = new LinkedHashMap<>();
            Values.object(value)
                    .forEachEntry((name, json) -> entry.parse(json, path + "." + name, problems)
                            .ifPresent(parsed -> entries.put(name, parsed)));
            return Collections.unmodifiableMap(entries);
        });
        setting.schema.set("additionalProperties", entry.schema());
        return setting;
    }

    /** A list whose elements each follow {@code entry}. */
    public static <T> Setting<List<T>> listOf(String key, String description, Setting<T> entry) {
        Setting<List<T>> setting = of(key, "array", description, (value, path, problems) -> {
            List<T> entries = new ArrayList<>();
            ArrayNode array = Values.array(value);
            for (int i = 0; i < array.size(); i++) {
                entry.parse(array.get(i), path + "[" + i + "]", problems).ifPresent(entries::add);
            }
            return List.copyOf(entries);
        });
        setting.schema.set("items", entry.schema());
        return setting;
    }

    /**
     * Another project's setting that has no counterpart here. It is refused by name, unless its value is one that asks
     * for nothing.
     */
    public static Setting<Boolean> unsupported(String key, String remedy, Predicate<JsonNode> harmless) {
        Setting<Boolean> setting = json(key, "null", remedy, value -> {
            if (!harmless.test(value)) {
                throw new IllegalArgumentException("is not supported; " + remedy);
            }
            return true;
        });
        setting.schema.put("deprecated", true);
        return setting;
    }

    /** Another project's switch that has no counterpart here, and so is refused by name unless it is off. */
    public static Setting<Boolean> unsupported(String key, String remedy) {
        return unsupported(
                key,
                remedy,
                value -> value.isContainer()
                        ? value.isEmpty()
                        : List.of("false", "").contains(value.asString()));
    }

    /** Refuses a config that lacks the setting. */
    public Setting<T> required() {
        return with(new Traits(traits.aliases(), true, traits.secret(), traits.fallback()));
    }

    /** Keeps the value out of logs, errors and {@code --about}. */
    public Setting<T> secret() {
        return with(new Traits(traits.aliases(), traits.required(), true, traits.fallback()));
    }

    /** The value to use when the user gives none, as the user would write it. */
    public Setting<T> withDefault(Object value) {
        return with(new Traits(traits.aliases(), traits.required(), traits.secret(), JavaValues.toJson(value)));
    }

    /** Other keys that mean the same. */
    public Setting<T> alsoNamed(String... aliases) {
        return with(new Traits(List.of(aliases), traits.required(), traits.secret(), traits.fallback()));
    }

    /** Checks or converts the value further. The function refuses one with words such as "must be a URL". */
    public <U> Setting<U> map(Function<T, U> function) {
        return new Setting<>(
                key, schema, (value, path, problems) -> function.apply(parser.parse(value, path, problems)), traits);
    }

    /** Rewrites a short form of the value into the full one before it is read. */
    public Setting<T> expanding(UnaryOperator<JsonNode> expansion) {
        return new Setting<>(
                key, schema, (value, path, problems) -> parser.parse(expansion.apply(value), path, problems), traits);
    }

    /**
     * Leaves a group's members out of the printed tables, where they stand under another key already.
     *
     * @hidden
     */
    public Setting<T> withoutMembersListed() {
        return new Setting<>(key, schema.deepCopy().put("x-unlisted", true), parser, traits);
    }

    private Setting<T> with(Traits changed) {
        return new Setting<>(key, schema, parser, changed);
    }

    public String key() {
        return key;
    }

    /**
     * The JSON Schema of an object that holds these settings.
     *
     * @hidden
     */
    public static ObjectNode schemaOf(List<Setting<?>> settings) {
        ObjectNode schema = Json.object().put("type", "object");
        ObjectNode properties = schema.putObject("properties");
        settings.stream()
                .filter(setting -> !setting.schema.has("deprecated"))
                .forEach(setting -> properties.set(setting.key, setting.schema()));
        List<String> required =
                settings.stream().filter(Setting::isRequired).map(Setting::key).toList();
        return required.isEmpty() ? schema : schema.set("required", Json.array(required));
    }

    private ObjectNode schema() {
        ObjectNode full = schema.deepCopy();
        if (traits.secret()) {
            full.put("secret", true).put("writeOnly", true);
        } else if (traits.fallback() != null) {
            full.set("default", traits.fallback());
        }
        return traits.aliases().isEmpty() ? full : full.set("x-aliases", Json.array(traits.aliases()));
    }

    List<String> keys() {
        return Stream.concat(Stream.of(key), traits.aliases().stream()).toList();
    }

    boolean isRequired() {
        return traits.required();
    }

    boolean isSecret() {
        return traits.secret();
    }

    boolean isStructured() {
        return List.of("object", "array").contains(schema.path("type").stringValue(""));
    }

    Optional<T> defaultValue() {
        return Optional.ofNullable(traits.fallback()).map(value -> parser.parse(value, key, new ArrayList<>()));
    }

    Optional<T> parse(JsonNode value, String path, List<String> problems) {
        try {
            return Optional.of(parser.parse(value, path, problems));
        } catch (IllegalArgumentException e) {
            problems.add("'" + path + "' " + e.getMessage());
            return Optional.empty();
        }
    }
}
