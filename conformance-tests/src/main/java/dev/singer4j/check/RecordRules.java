package dev.singer4j.check;

import static java.util.Objects.requireNonNull;

import dev.singer4j.ProtocolException;
import dev.singer4j.protocol.Json;
import dev.singer4j.schema.ContentHash;
import dev.singer4j.schema.FieldType;
import dev.singer4j.schema.Kind;
import dev.singer4j.schema.RecordValidator;
import dev.singer4j.schema.Temporals;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/** The rules on one stream's schema, records and keys. */
final class RecordRules {
    final String name;

    private final SeenKeys seen;
    private final Findings findings;
    private JsonNode described = MissingNode.getInstance();
    private List<String> keys = List.of();
    private Optional<String> cursor = Optional.empty();
    private FieldType type = FieldType.ANY;
    private @Nullable RecordValidator validator;
    private PatternFields patternFields = new PatternFields(Json.object());
    private boolean firstOfSchema;

    RecordRules(String name, SeenKeys seen, Findings findings) {
        this.name = name;
        this.seen = seen;
        this.findings = findings;
    }

    List<String> keys() {
        return keys;
    }

    Optional<String> cursor() {
        return cursor;
    }

    void describe(JsonNode message, Place place) {
        // Some taps repeat a child stream's SCHEMA for every parent.
        if (message.equals(described)) {
            return;
        }
        List<String> newKeys = Json.texts(message.path("key_properties"));
        List<String> cursors = Json.texts(message.path("bookmark_properties"));
        findings.tried(Rule.SCHEMA_VALID, Rule.KEY_STABLE);
        if (!described.isMissingNode() && !Set.copyOf(newKeys).equals(Set.copyOf(keys))) {
            findings.add(
                    Rule.KEY_STABLE, place, "The key of '" + name + "' changes from " + keys + " to " + newKeys + ".");
        }
        described = message;
        keys = newKeys;
        cursor = cursors.size() == 1 ? Optional.of(cursors.get(0)) : Optional.empty();
        firstOfSchema = true;
        JsonNode schema = message.get("schema");
        Optional<String> fault = SchemaRules.fault(schema);
        type = fault.isPresent() ? FieldType.ANY : FieldType.parse(schema);
        validator = fault.isPresent() ? null : new RecordValidator(schema);
        if (fault.isPresent()) {
            findings.add(Rule.SCHEMA_VALID, place, "The schema of '" + name + "' is invalid: " + fault.get());
            findings.untried(
                    "The records of '" + name + "' have no valid schema.",
                    Rule.RECORD_SCHEMA,
                    Rule.RECORD_FORMAT,
                    Rule.RECORD_UNDECLARED);
            return;
        }
        patternFields = new PatternFields(schema);
        findings.tried(Rule.SCHEMA_PORTABLE);
        SchemaRules.risks(schema)
                .forEach(risk ->
                        findings.add(Rule.SCHEMA_PORTABLE, place, "The schema of '" + name + "' " + risk + "."));
        Stream.concat(keys.stream(), cursors.stream()).forEach(field -> {
            findings.tried(Rule.KEY_DECLARED);
            if (!type.fields().containsKey(field)) {
                findings.add(Rule.KEY_DECLARED, place, "The schema of '" + name + "' lacks '" + field + "'.");
            }
        });
    }

    void checkFields(ObjectNode record, Place place) {
        if (validator != null) {
            validate(validator, record, place);
            checkValue(type, record, "", place);
        }
    }

    void check(ObjectNode record, JsonNode version, Place place) {
        checkFields(record, place);
        if (!keys.isEmpty()) {
            checkKey(record, version, place);
        }
        if (firstOfSchema) {
            firstOfSchema = false;
            if (validator != null) {
                findings.tried(Rule.RECORD_SCHEMA, Rule.RECORD_FORMAT, Rule.RECORD_UNDECLARED);
            }
            if (!keys.isEmpty()) {
                findings.tried(Rule.KEY_PRESENT, Rule.KEY_UNIQUE);
            }
        }
    }

    private void validate(RecordValidator against, ObjectNode record, Place place) {
        try {
            against.violation(record)
                    .ifPresent(violation -> findings.add(
                            Rule.RECORD_SCHEMA,
                            name + violation.replaceAll("/\\d+", ""),
                            place,
                            () -> "In '" + name + "', " + violation + ": " + Json.text(record)));
        } catch (ProtocolException e) {
            if (!(e.getCause() instanceof StackOverflowError)) {
                throw e;
            }
            findings.unfinished(
                    "A pattern or reference in the schema of '" + name + "' recurses too deeply on " + place + ".",
                    Rule.RECORD_SCHEMA);
        }
    }

    private void checkValue(FieldType declared, JsonNode value, String path, Place place) {
        if (value.isString()) {
            checkFormat(declared, value, path, place);
        } else if (value.isArray() && declared.items() != null) {
            value.forEach(element -> checkValue(requireNonNull(declared.items()), element, path, place));
        } else if (value.isObject() && declared.properties() != null) {
            for (Map.Entry<String, JsonNode> field : value.properties()) {
                String inner = path.isEmpty() ? field.getKey() : path + "." + field.getKey();
                FieldType fieldType = declared.fields().get(field.getKey());
                if (fieldType != null) {
                    checkValue(fieldType, field.getValue(), inner, place);
                } else if (!patternFields.declares(declared, field.getKey())) {
                    findings.add(Rule.RECORD_UNDECLARED, place, "The schema of '" + name + "' lacks '" + inner + "'.");
                }
            }
        }
    }

    private void checkFormat(FieldType declared, JsonNode value, String path, Place place) {
        List<Kind> kinds = declared.kinds();
        String text = value.stringValue();
        if (declared.open() || kinds.contains(Kind.TEXT) || (kinds.contains(Kind.DATE_TIME) && isRfc3339(text))) {
            return;
        }
        Optional<String> format =
                kinds.stream().flatMap(kind -> kind.format().stream()).findFirst();
        boolean fits = kinds.stream().anyMatch(kind -> kind != Kind.DATE_TIME && fits(kind, value));
        if (format.isPresent() && !fits) {
            // Every target reads a date-time that only lacks its offset, though not all as the same instant.
            Level level = declared.accepts(value) ? Level.WARNING : Level.ERROR;
            findings.add(
                    Rule.RECORD_FORMAT,
                    level,
                    name + path + level,
                    place,
                    () -> "In '" + name + "', '" + path + "' is " + Json.text(value) + ", which is not in the format "
                            + format.get() + ".");
        }
    }

    private static boolean fits(Kind kind, JsonNode value) {
        return FieldType.of(kind).accepts(value)
                || (kind == Kind.TIME && isRfc3339("2000-01-01T" + value.stringValue()))
                || (kind == Kind.DECIMAL && value.stringValue().matches("NaN|-?Infinity"));
    }

    static boolean isRfc3339(String text) {
        int length = text.length();
        boolean shaped = length >= 20
                && text.charAt(16) == ':'
                && (Character.toUpperCase(text.charAt(length - 1)) == 'Z'
                        || (length >= 25
                                && text.charAt(length - 3) == ':'
                                && "+-".indexOf(text.charAt(length - 6)) >= 0));
        // RFC 3339 also allows leap seconds, the year 0 and any number of fraction digits.
        return shaped
                && (Temporals.instant(text) != null
                        || Temporals.instant(text.replaceFirst("^(.{17})60", "$159")
                                        .replaceFirst("(\\.\\d{9})\\d+", "$1")
                                        .replaceFirst("^(000[01]|9999)", "2000"))
                                != null);
    }

    /** What tells a record from the others of its run: its key, or else its content. */
    long identity(ObjectNode record) {
        long hash = ContentHash.of(name);
        for (String key : keys) {
            hash = ContentHash.combine(hash, ContentHash.of(record.path(key)));
        }
        return keys.isEmpty() ? ContentHash.combine(hash, ContentHash.of(record)) : hash;
    }

    private void checkKey(ObjectNode record, JsonNode version, Place place) {
        for (String key : keys) {
            if (Json.isAbsent(record.path(key))) {
                findings.add(
                        Rule.KEY_PRESENT,
                        place,
                        "In '" + name + "', the key '" + key + "' is " + (record.has(key) ? "null." : "missing."));
                return;
            }
        }
        boolean wasFull = seen.isFull();
        if (seen.add(ContentHash.combine(identity(record), ContentHash.of(version)))) {
            findings.add(
                    Rule.KEY_UNIQUE,
                    name,
                    place,
                    () -> "In '" + name + "', the key "
                            + Json.text(record.deepCopy().retain(keys)) + " has been sent before.");
        } else if (!wasFull && seen.isFull()) {
            findings.untried("Only repeats of the first " + SeenKeys.LIMIT + " keys were looked for.", Rule.KEY_UNIQUE);
        }
    }
}
