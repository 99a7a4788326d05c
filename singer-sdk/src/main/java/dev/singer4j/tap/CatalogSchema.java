package dev.singer4j.tap;

import dev.singer4j.protocol.Json;
import dev.singer4j.schema.FieldType;
import dev.singer4j.schema.Kind;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** A catalog may override a declared schema, but it may also just be older than the source. */
final class CatalogSchema {
    private static final Map<Kind, String> EXAMPLES = Map.of(
            Kind.BOOLEAN, "true",
            Kind.INTEGER, "1",
            Kind.NUMBER, "1",
            Kind.DATE, "\"2026-03-01\"",
            Kind.TIME, "\"10:00:00\"",
            Kind.DATE_TIME, "\"2026-03-01T10:00:00Z\"",
            Kind.LOCAL_DATE_TIME, "\"2026-03-01T10:00:00\"");

    private CatalogSchema() {}

    /** The catalog's schema, with the source's type for each field that it could not hold, and for each wanted one that it lacks. */
    static ObjectNode upToDate(ObjectNode catalog, ObjectNode source, Predicate<String> wanted) {
        ObjectNode schema = catalog.deepCopy();
        Map<String, FieldType> listed = FieldType.parse(catalog).fields();
        FieldType.parse(source).fields().forEach((name, declared) -> {
            FieldType chosen = listed.get(name);
            if (chosen == null ? wanted.test(name) : !canHold(chosen, declared)) {
                schema.withObjectProperty("properties").set(name, declared.toSchema());
            }
        });
        return schema;
    }

    private static boolean canHold(FieldType chosen, FieldType declared) {
        if (declared.kinds().size() != 1) {
            return true;
        }
        Kind kind = declared.kinds().get(0);
        // A text may well hold dates.
        Stream<String> examples = kind == Kind.TEXT
                ? Stream.concat(EXAMPLES.values().stream(), Stream.of("\"1\"")).filter(json -> json.startsWith("\""))
                : Stream.ofNullable(EXAMPLES.get(kind));
        return (kind != Kind.TEXT && !EXAMPLES.containsKey(kind))
                || examples.map(Json::parse).anyMatch(chosen::accepts);
    }
}
