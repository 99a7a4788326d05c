package dev.singer4j.check;

import dev.singer4j.schema.FieldType;
import dev.singer4j.schema.RecordValidator;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import tools.jackson.databind.JsonNode;

/** The fields that a schema declares through {@code patternProperties}. */
final class PatternFields {
    /** An object's schema is recognised by the fields that it names. */
    private record Declaration(Collection<String> named, Pattern pattern) {}

    private final List<Declaration> declarations = new ArrayList<>();

    PatternFields(JsonNode schema) {
        for (JsonNode part : RecordValidator.subschemas(schema)) {
            for (String pattern : part.path("patternProperties").propertyNames()) {
                try {
                    declarations.add(
                            new Declaration(part.path("properties").propertyNames(), Pattern.compile(pattern)));
                } catch (PatternSyntaxException e) {
                    // It matches nothing. Where records depend on it, schema.valid reports it.
                }
            }
        }
    }

    boolean declares(FieldType object, String field) {
        return declarations.stream()
                .anyMatch(declaration -> object.fields().keySet().containsAll(declaration.named())
                        && declaration.pattern().matcher(field).find());
    }
}
