package dev.singer4j.mapping;

import dev.singer4j.ConfigException;
import dev.singer4j.DataException;
import dev.singer4j.config.Spelling;
import dev.singer4j.protocol.Json;
import dev.singer4j.protocol.RecordData;
import dev.singer4j.protocol.RecordMessage;
import dev.singer4j.protocol.SchemaMessage;
import dev.singer4j.protocol.StreamMarker;
import dev.singer4j.schema.FieldType;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The rules for one stream. Used from one thread at a time. */
final class StreamMap {
    private static final List<String> SPECIAL = List.of("__alias__", "__filter__", "__else__", "__key_properties__");

    private final String pattern;
    private final Optional<String> alias;
    private final Optional<Expression> filter;
    private final Optional<List<String>> keys;
    private final boolean keepsOthers;
    private final Set<String> copied = new HashSet<>();
    private final Set<String> dropped = new LinkedHashSet<>();
    private final Map<String, Expression> computed = new LinkedHashMap<>();

    /** The fields that the rules expect the stream to have. */
    private final Set<String> mentioned = new LinkedHashSet<>();

    StreamMap(String pattern, JsonNode rules, JsonNode constants) {
        this.pattern = pattern;
        if (!rules.isObject()) {
            throw wrong("", "must be an object, or null to drop the stream");
        }
        alias = Optional.ofNullable(rules.get("__alias__"))
                .map(name -> name.stringValueOpt()
                        .filter(text -> !text.isEmpty())
                        .orElseThrow(() -> wrong("__alias__", "must be a name")));
        filter = Optional.ofNullable(rules.get("__filter__")).map(text -> parse("__filter__", text, constants));
        keys = Optional.ofNullable(rules.get("__key_properties__")).map(Json::texts);
        keepsOthers = !rules.has("__else__");
        if (!keepsOthers && !StreamMaps.drops(rules.get("__else__"))) {
            throw wrong("__else__", "must be null");
        }
        rules.forEachEntry((field, rule) -> {
            if (SPECIAL.contains(field)) {
                return;
            }
            if (field.matches("__.*__")) {
                throw wrong(field, "is not supported; the special keys are " + String.join(", ", SPECIAL));
            }
            if (StreamMaps.drops(rule)) {
                dropped.add(field);
                mentioned.add(field);
            } else {
                computed.put(field, parse(field, rule, constants));
                if (List.of(field, "self").contains(rule.asString().strip())) {
                    copied.add(field);
                }
            }
        });
    }

    private ConfigException wrong(String key, String words) {
        return new ConfigException(
                "Setting 'stream_maps." + pattern + (key.isEmpty() ? "" : "." + key) + "' " + words + ".");
    }

    private Expression parse(String key, JsonNode text, JsonNode constants) {
        try {
            return ExpressionParser.parse(
                    text.stringValueOpt().orElseThrow(() -> new IllegalArgumentException("it must be text")),
                    constants,
                    key,
                    mentioned);
        } catch (IllegalArgumentException e) {
            throw wrong(key, "cannot be used as an expression: " + e.getMessage());
        }
    }

    String name(String stream) {
        return alias.orElse(stream);
    }

    /** A field that only an expression of itself names is passed on as it is. */
    boolean hides(String field) {
        return computed.containsKey(field) ? !copied.contains(field) : !keeps(field);
    }

    private boolean keeps(String field) {
        return keepsOthers && !dropped.contains(field);
    }

    /** A misspelt name would let a personal field through, so what looks like one is refused. */
    void checkNames(SchemaMessage message, Consumer<String> warnings) {
        Set<String> declared = FieldType.parse(message.schema()).fields().keySet();
        for (String field :
                mentioned.stream().filter(name -> !declared.contains(name)).toList()) {
            Optional<String> meant = declared.stream()
                    .filter(name -> !mentioned.contains(name))
                    .filter(name -> Spelling.isSlip(field, name)
                            || field.startsWith(name + ".")
                            || field.startsWith(name + "__"))
                    .findFirst();
            if (meant.isPresent()) {
                throw wrong(
                        "",
                        "names the field '" + field + "', which '" + message.stream()
                                + "' lacks; did you mean its top-level field '" + meant.get() + "'?");
            }
            if (pattern.equals(message.stream())) {
                warnings.accept("The stream map names the field '" + field + "', which the schema of '"
                        + message.stream() + "' lacks.");
            }
        }
    }

    SchemaMessage apply(SchemaMessage message) {
        ObjectNode schema = message.schema().deepCopy();
        ObjectNode properties = schema.withObjectProperty("properties");
        ObjectNode before = Json.object();
        FieldType.parse(message.schema()).fields().forEach((name, type) -> before.set(name, type.toSchema()));
        properties.retain(
                properties.propertyNames().stream().filter(this::keeps).toList());
        computed.forEach((field, expression) -> properties.set(field, expression.schema(before)));
        if (schema.path("required").isArray()) {
            schema.set(
                    "required",
                    Json.array(Json.texts(schema.get("required")).stream()
                            .filter(this::keeps)
                            .toList()));
        }
        List<String> newKeys = keys.orElse(message.keyProperties());
        newKeys.stream()
                .filter(key -> !keeps(key) && !computed.containsKey(key))
                .findFirst()
                .ifPresent(key -> {
                    throw wrong(
                            "",
                            "drops the key '" + key + "' of '" + message.stream()
                                    + "'; name the new key in __key_properties__");
                });
        String name = name(message.stream());
        return new SchemaMessage(
                name,
                schema,
                newKeys,
                message.bookmarkProperties().stream()
                        .filter(field -> keeps(field) && !computed.containsKey(field))
                        .toList(),
                message.marker()
                        .map(marker -> new StreamMarker(
                                marker.tap(),
                                marker.snapshot() && filter.isEmpty(),
                                marker.from(),
                                marker.bookmark()
                                        .or(() -> Optional.of(message.stream()))
                                        .filter(key -> !key.equals(name)),
                                marker.hints())));
    }

    /** Empty for a record that the filter leaves out. */
    Optional<RecordMessage> apply(RecordMessage message) {
        try {
            if (filter.isPresent() && !Operations.isTrue(filter.get().evaluate(message.record()))) {
                return Optional.empty();
            }
            boolean unchanged = keepsOthers && dropped.isEmpty() && computed.isEmpty();
            RecordData data = unchanged ? message.data() : RecordData.of(reshape(message.record()));
            return Optional.of(message.with(name(message.stream()), data));
        } catch (DataException e) {
            throw new DataException("The stream map of '" + message.stream() + "' " + e.getMessage() + ".", e);
        }
    }

    private ObjectNode reshape(ObjectNode record) {
        ObjectNode mapped = Json.object();
        record.forEachEntry((field, value) -> {
            if (keeps(field)) {
                mapped.set(field, value);
            }
        });
        computed.forEach((field, expression) -> mapped.set(field, expression.evaluate(record)));
        return mapped;
    }

    /** Whether the stream's rows are all there, so that absent ones may be retired. */
    boolean isComplete() {
        return filter.isEmpty();
    }
}
