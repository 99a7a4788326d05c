package dev.singer4j.mapping;

import static dev.singer4j.catalog.Selection.DELETED_AT;

import dev.singer4j.ConfigException;
import dev.singer4j.DataException;
import dev.singer4j.config.Spelling;
import dev.singer4j.protocol.Json;
import dev.singer4j.protocol.RecordData;
import dev.singer4j.protocol.RecordMessage;
import dev.singer4j.protocol.SchemaMessage;
import dev.singer4j.protocol.StreamMarker;
import dev.singer4j.schema.FieldType;
import dev.singer4j.schema.Names;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The rules for one stream. Used from one thread at a time. */
final class StreamMap {
    static final String ALIAS = "__alias__";
    static final List<String> STREAM_NAMES = List.of("__stream_name__", "__original_stream_name__");

    private static final List<String> SPECIAL = List.of(ALIAS, "__filter__", "__else__", "__key_properties__");

    /** A name may have spaces, dashes and brackets, so only these signs make an alias an expression. */
    private static final Pattern ALIAS_EXPRESSION =
            Pattern.compile("_stream_name__|^\\s*['\"]|[(\\[+]\\s*['\"]|^\\w+(\\.\\w+)?\\(\\w*\\)$");

    /** Marks a record from a database's log, which may leave out what has not changed. */
    private static final String LOG_POSITION = "_sdc_lsn";

    private static final int MOST_REMEMBERED = 10_000;

    private final String pattern;
    private final Optional<Expression> alias;
    private final Optional<Expression> filter;
    private final Optional<List<String>> keys;
    private final boolean keepsOthers;
    private final Map<String, FieldRule> fields = new LinkedHashMap<>();
    private final Set<String> dropped = new HashSet<>();
    private final Map<String, String> hiddenByColumn = new HashMap<>();
    private final Set<String> harmless = new HashSet<>();
    private final Map<String, String> aliases = new HashMap<>();

    /** The fields that the rules expect the stream to have. */
    private final Set<String> mentioned = new LinkedHashSet<>();

    /** What the last SCHEMA of each stream says of its records. */
    private final Map<String, Shape> shapes = new HashMap<>();

    /** {@code nested} names the rules that make no top-level field. */
    private record Shape(Set<String> nested, boolean partial) {}

    StreamMap(String pattern, JsonNode rules, JsonNode constants) {
        this.pattern = pattern;
        if (!rules.isObject()) {
            throw wrong("", "must be an object, or null to drop the stream");
        }
        alias = Optional.ofNullable(rules.get(ALIAS)).map(text -> parseAlias(text, constants));
        filter = Optional.ofNullable(rules.get("__filter__"))
                .map(text -> parse("__filter__", text, constants, mentioned));
        keys = Optional.ofNullable(rules.get("__key_properties__")).map(Json::texts);
        keepsOthers = !rules.has("__else__");
        if (!keepsOthers && !StreamMaps.drops(rules.get("__else__"))) {
            throw wrong("__else__", "must be null");
        }
        rules.forEachEntry((field, rule) -> {
            if (!SPECIAL.contains(field)) {
                fields.put(field, parseRule(field, rule, constants));
            }
        });
        fields.values().stream()
                .filter(rule -> rule.nested().isEmpty()
                        && (rule.expression().isEmpty() || (rule.readsItself() && !rule.copies())))
                .forEach(rule -> hiddenByColumn.put(Names.snakeCase(rule.name()), rule.name()));
        if (!pattern.matches(".*[*?].*")) {
            name(pattern);
        }
    }

    private FieldRule parseRule(String field, JsonNode rule, JsonNode constants) {
        if (field.matches("__.*__")) {
            throw wrong(field, "is not supported; the special keys are " + String.join(", ", SPECIAL));
        }
        if (StreamMaps.drops(rule)) {
            dropped.add(field);
            mentioned.add(field);
            return new FieldRule(field, Optional.empty(), Set.of(), false, false, NestedName.of(field));
        }
        Set<String> reads = new LinkedHashSet<>();
        Expression expression = parse(field, rule, constants, reads);
        mentioned.addAll(reads);
        // This spells cust['email'] as cust__email.
        String path = rule.asString()
                .strip()
                .replaceAll("(?:\\[|\\.get\\()['\"]([^'\"]*)['\"][])]", "__$1")
                .replaceAll("\\b(record|_)__", "");
        String column = Names.snakeCase(field.replace(".", "__"));
        boolean readsItself = reads.contains(field)
                || Stream.of(path.split("[^\\p{L}\\p{N}_]+"))
                        .map(Names::snakeCase)
                        .anyMatch(column::equals);
        boolean copies = path.equals("self") || path.equals(field) || (readsItself && path.matches("[\\p{L}\\p{N}_]+"));
        return new FieldRule(field, Optional.of(expression), reads, readsItself, copies, NestedName.of(field));
    }

    private Expression parseAlias(JsonNode text, JsonNode constants) {
        if (!ALIAS_EXPRESSION.matcher(text.stringValue("")).find()) {
            return new Expression.Constant(text);
        }
        Set<String> reads = new LinkedHashSet<>();
        Expression expression = parse(ALIAS, text, constants, reads);
        if (!STREAM_NAMES.containsAll(reads)) {
            throw wrong(
                    ALIAS,
                    "is an expression that reads a field; it may read __stream_name__ and config, and a text needs quotes");
        }
        return expression;
    }

    private ConfigException wrong(String key, String words) {
        return new ConfigException(
                "Setting 'stream_maps." + pattern + (key.isEmpty() ? "" : "." + key) + "' " + words + ".");
    }

    private Expression parse(String key, JsonNode text, JsonNode constants, Set<String> reads) {
        try {
            return ExpressionParser.parse(
                    text.stringValueOpt().orElseThrow(() -> new IllegalArgumentException("it must be text")),
                    constants,
                    key,
                    reads);
        } catch (IllegalArgumentException e) {
            throw wrong(key, "cannot be used as an expression: " + e.getMessage());
        }
    }

    String name(String stream) {
        return alias.isEmpty() ? stream : aliases.computeIfAbsent(stream, this::evaluateAlias);
    }

    private String evaluateAlias(String stream) {
        ObjectNode names = Json.object();
        STREAM_NAMES.forEach(name -> names.put(name, stream));
        try {
            return alias.orElseThrow()
                    .evaluate(names)
                    .stringValueOpt()
                    .filter(text -> !text.isEmpty())
                    .orElseThrow(() -> wrong(ALIAS, "must be a name"));
        } catch (DataException e) {
            throw wrong(ALIAS, String.valueOf(e.getMessage()));
        }
    }

    /** Whether the value at a dotted path, or a part of it, is dropped or overwritten. */
    boolean hides(String path) {
        String top = fields.containsKey(path) ? path : path.replaceFirst("\\..*", "");
        FieldRule own = fields.get(top);
        return (own == null ? !keeps(top) : !own.copies())
                || fields.values().stream()
                        .anyMatch(rule -> !rule.copies()
                                && rule.nested()
                                        .filter(name -> name.overlaps(path))
                                        .isPresent());
    }

    private boolean keeps(String field) {
        return (keepsOthers || field.equals(DELETED_AT)) && !dropped.contains(field);
    }

    private boolean changesFields() {
        return !keepsOthers || !fields.isEmpty();
    }

    private boolean computes(String field) {
        return fields.containsKey(field) && !dropped.contains(field);
    }

    /** A misspelt name would let a personal field through, so what looks like one is refused. */
    void checkNames(SchemaMessage message, Consumer<String> warnings) {
        FieldType type = FieldType.parse(message.schema());
        Set<String> declared = type.fields().keySet();
        Set<String> names = new LinkedHashSet<>(mentioned);
        names.addAll(fields.keySet());
        names.removeAll(declared);
        for (String field : names) {
            Optional<NestedName> nested = NestedName.of(field);
            if (nested.filter(name -> declared.stream().noneMatch(name::is))
                    .flatMap(name -> name.typeIn(type))
                    .isPresent()) {
                continue;
            }
            Optional<String> meant = declared.stream()
                    .filter(name -> mentioned.contains(field)
                            ? isSlip(field, name, type.fields().getOrDefault(name, FieldType.ANY))
                            : takesColumnOf(field, name))
                    .findFirst()
                    .map(name -> "top-level field '" + name)
                    .or(() -> nested.flatMap(name -> name.slipIn(type))
                            .filter(path -> path.contains("."))
                            .map(path -> "field '" + path));
            if (meant.isPresent()) {
                throw wrong(
                        "",
                        "names the field '" + field + "', which '" + message.stream() + "' lacks; did you mean its "
                                + meant.get() + "'?");
            }
            if (mentioned.contains(field) && pattern.equals(message.stream())) {
                warnings.accept("The stream map names the field '" + field + "', which the schema of '"
                        + message.stream() + "' lacks.");
            }
        }
    }

    /** Whether a name looks like a declared one, or leads into one that holds no fields. */
    private boolean isSlip(String field, String declared, FieldType type) {
        return !mentioned.contains(declared)
                && (Spelling.isSlip(field, declared)
                        || ((field.startsWith(declared + ".") || field.startsWith(declared + "__"))
                                && !NestedName.mayHoldFields(type)));
    }

    /** Whether a new field would stand beside one whose column it seems meant to replace. */
    private boolean takesColumnOf(String field, String declared) {
        FieldRule rule = fields.get(field);
        return rule != null
                && !rule.copies()
                && keeps(declared)
                && !computes(declared)
                && Names.snakeCase(field).equals(Names.snakeCase(declared));
    }

    SchemaMessage apply(SchemaMessage message) {
        List<String> newKeys = keys.orElse(message.keyProperties());
        newKeys.stream()
                .filter(key -> !keeps(key) && !computes(key))
                .findFirst()
                .ifPresent(key -> {
                    throw wrong(
                            "",
                            "drops the key '" + key + "' of '" + message.stream()
                                    + "'; name the new key in __key_properties__");
                });
        ObjectNode schema = message.schema().deepCopy();
        FieldType type = FieldType.parse(message.schema());
        Set<String> nested = reshape(schema, type, newKeys);
        boolean partial = message.marker()
                .filter(marker -> marker.has(StreamMarker.Trait.PARTIAL_RECORDS))
                .isPresent();
        shapes.put(message.stream(), new Shape(nested, partial));
        boolean losesPosition = type.fields().containsKey(LOG_POSITION) && hides(LOG_POSITION);
        return new SchemaMessage(
                name(message.stream()),
                schema,
                newKeys,
                message.bookmarkProperties().stream()
                        .filter(field -> keeps(field) && !computes(field))
                        .toList(),
                message.marker()
                        .map(marker -> apply(marker, message.stream()))
                        .map(marker -> losesPosition ? marker.with(StreamMarker.Trait.PARTIAL_RECORDS) : marker));
    }

    private StreamMarker apply(StreamMarker marker, String stream) {
        return new StreamMarker(
                marker.tap(),
                marker.snapshot() && filter.isEmpty(),
                marker.from(),
                marker.bookmark().or(() -> Optional.of(stream)).filter(key -> !key.equals(name(stream))),
                keys.isEmpty()
                        ? marker.hints()
                        : marker.hints().deepCopy().without(StreamMarker.Trait.SUGGESTED_KEYS.key()));
    }

    /** Changes a schema of this type, and returns the rules that make no top-level field. */
    private Set<String> reshape(ObjectNode schema, FieldType type, List<String> newKeys) {
        ObjectNode before = Json.object();
        type.fields().forEach((name, field) -> before.set(name, field.toSchema()));
        ObjectNode properties = schema.withObjectProperty("properties");
        if (changesFields() && !properties.propertyNames().containsAll(before.propertyNames())) {
            // The fields are behind references, where they cannot be changed one by one.
            schema.removeAll()
                    .put("type", "object")
                    .set("properties", properties.removeAll().setAll(before.deepCopy()));
        }
        properties.retain(
                properties.propertyNames().stream().filter(this::keeps).toList());
        if (schema.path("required").isArray()) {
            schema.set(
                    "required",
                    Json.array(Json.texts(schema.get("required")).stream()
                            .filter(this::keeps)
                            .toList()));
        }
        fields.forEach((name, rule) -> rule.expression().ifPresent(own -> properties.set(name, own.schema(before))));
        Set<String> nested = new HashSet<>();
        fields.forEach((name, rule) -> {
            if (rule.nested().isEmpty()) {
                return;
            }
            NestedName path = rule.nested().get();
            boolean inside = rule.changeNested(properties, FieldType.parse(schema), before)
                    ? rule.readsItself() || path.typeIn(type).isPresent()
                    : rule.readsItself()
                            && keepsOthers
                            && dropped.stream().allMatch(field -> path.inside(field) == null);
            if (inside && !rule.copies() && !before.has(name) && !newKeys.contains(name)) {
                nested.add(name);
            }
        });
        properties.remove(nested);
        return nested;
    }

    /** Empty for a record that the filter leaves out. */
    Optional<RecordMessage> apply(RecordMessage message) {
        try {
            if (filter.isPresent() && !Operations.isTrue(filter.get().evaluate(message.record()))) {
                return Optional.empty();
            }
            RecordData data = !changesFields()
                    ? message.data()
                    : RecordData.of(reshape(message.record(), shapes.get(message.stream())));
            return Optional.of(message.with(name(message.stream()), data));
        } catch (DataException e) {
            throw new DataException("The stream map of '" + message.stream() + "' " + e.getMessage() + ".", e);
        }
    }

    private ObjectNode reshape(ObjectNode record, @Nullable Shape shape) {
        ObjectNode mapped = Json.object();
        record.forEachEntry((field, value) -> {
            if (keeps(field)) {
                refuseRespelled(field);
                mapped.set(field, value);
            }
        });
        boolean partial =
                (shape != null && shape.partial()) || record.has(LOG_POSITION) || record.hasNonNull(DELETED_AT);
        for (FieldRule rule : fields.values()) {
            String name = rule.name();
            boolean skipped =
                    (shape != null && shape.nested().contains(name)) || (partial && rule.isUnchangedIn(record));
            if (rule.expression().isPresent() && (!skipped || record.has(name))) {
                mapped.set(name, rule.expression().get().evaluate(record));
            }
        }
        for (FieldRule rule : fields.values()) {
            rule.changeNested(mapped, record);
        }
        return mapped;
    }

    /** A source that starts to spell a hidden field otherwise would get it past its rule. */
    private void refuseRespelled(String field) {
        if (hiddenByColumn.isEmpty() || harmless.contains(field)) {
            return;
        }
        String hidden = fields.containsKey(field) ? null : hiddenByColumn.get(Names.snakeCase(field));
        if (hidden != null) {
            throw wrong(
                    hidden,
                    "does not cover the field '" + field
                            + "', which looks like the same one; give that a rule too, or the rule self to keep it");
        }
        if (harmless.size() < MOST_REMEMBERED) {
            harmless.add(field);
        }
    }

    /** Whether the stream's rows are all there, so that absent ones may be retired. */
    boolean isComplete() {
        return filter.isEmpty();
    }
}
