package dev.singer4j.pipeline;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.singer4j.ConfigException;
import dev.singer4j.catalog.Catalog;
import dev.singer4j.catalog.CatalogEntry;
import dev.singer4j.catalog.FieldPatterns;
import dev.singer4j.catalog.FieldPatterns.Pattern;
import dev.singer4j.catalog.Selection;
import dev.singer4j.config.Spelling;
import dev.singer4j.protocol.Json;
import dev.singer4j.schema.FieldType;
import dev.singer4j.schema.Names;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What a user selects from a catalog, and overrides in it, by Meltano's patterns. */
final class Choices {
    private static final List<String> METADATA_KEYS = List.of(
            "replication-key",
            "replication-method",
            "table-key-properties",
            "view-key-properties",
            "selected",
            "inclusion",
            "selected-by-default");

    private final List<String> select;
    private final ObjectNode metadata;

    Choices(List<String> select, ObjectNode metadata) {
        this.select = select.stream().allMatch(pattern -> pattern.startsWith("!"))
                ? Stream.concat(Stream.of("*.*"), select.stream()).toList()
                : select;
        this.metadata = metadata;
    }

    boolean isEverything() {
        return select.equals(List.of("*.*")) && metadata.isEmpty();
    }

    /** A stream's name may hold dots, so a pattern is cut at the first dot that leaves a match. */
    private List<Pattern> matches(String stream) {
        List<Pattern> matches = new ArrayList<>();
        for (String pattern : select) {
            String text = pattern.replaceFirst("^!", "") + ".";
            IntStream.range(0, text.length())
                    .filter(i -> text.charAt(i) == '.' && Names.matches(text.substring(0, i), stream))
                    .findFirst()
                    .ifPresent(i -> matches.add(new Pattern(
                            pattern,
                            pattern.startsWith("!"),
                            i == text.length() - 1 ? "*" : text.substring(i + 1, text.length() - 1),
                            0)));
        }
        return matches;
    }

    private static boolean isSelected(List<Pattern> matches) {
        return matches.stream().anyMatch(match -> !match.excludes())
                && matches.stream().noneMatch(match -> match.excludes() && match.isWholeStream());
    }

    /** Whether choosing from a stream takes its fields, which may be costly to discover. */
    boolean needsFields(String stream) {
        return isSelected(matches(stream))
                && (!matches(stream).stream().allMatch(Pattern::isWholeStream)
                        || metadata.propertyStream()
                                .anyMatch(rule -> Names.matches(rule.getKey(), stream)
                                        && rule.getValue().valueStream().anyMatch(JsonNode::isObject)));
    }

    /** Refuses a pattern that matches nothing: a misspelt exclusion would let a field through. */
    Catalog apply(Catalog catalog) {
        Set<String> unused = new LinkedHashSet<>(select);
        unused.remove("*.*");
        Catalog chosen = catalog.map(entry -> choose(override(entry), unused));
        Map<String, Long> candidates = chosen.entries().stream()
                .filter(entry -> entry.selected() && entry.isUnsampled())
                .flatMap(entry -> patternsOf(entry).stream().map(Pattern::text).distinct())
                .filter(text -> unused.contains(text) || !select.contains(text))
                .collect(groupingBy(text -> text, counting()));
        unused.removeAll(candidates.keySet());
        List<String> ids = catalog.entries().stream().map(CatalogEntry::id).toList();
        if (!unused.isEmpty()) {
            throw new ConfigException(
                    "Setting 'select' has the pattern '" + unused.iterator().next()
                            + "', which matches nothing; singer discover lists the streams and fields.");
        }
        metadata.propertyNames().stream()
                .filter(pattern -> ids.stream().noneMatch(id -> Names.matches(pattern, id)))
                .findFirst()
                .ifPresent(pattern -> {
                    throw new ConfigException("Setting 'metadata." + pattern + "' matches no stream; they are "
                            + String.join(", ", ids) + ".");
                });
        return isEverything()
                ? chosen
                : chosen.map(entry -> entry.selected() ? withPatterns(entry, candidates) : entry);
    }

    private List<Pattern> matches(CatalogEntry entry) {
        return matches(entry.id()).isEmpty() ? matches(entry.name()) : matches(entry.id());
    }

    /** With the fields that {@code metadata} deselects, whose spelling only an unsampled stream's records can confirm. */
    private List<Pattern> patternsOf(CatalogEntry entry) {
        List<Pattern> patterns = new ArrayList<>(matches(entry));
        metadata.path(entry.id()).forEachEntry((field, own) -> {
            if (entry.isUnsampled() && !own.path("selected").booleanValue(true)) {
                patterns.add(new Pattern("!" + entry.id() + "." + field, true, field, 0));
            }
        });
        return patterns;
    }

    /** The patterns go along, for the fields that discovery does not know of. */
    private CatalogEntry withPatterns(CatalogEntry entry, Map<String, Long> candidates) {
        List<Pattern> patterns = patternsOf(entry).stream()
                .map(pattern -> new Pattern(
                        pattern.text(),
                        pattern.excludes(),
                        pattern.field(),
                        entry.isUnsampled()
                                ? candidates.getOrDefault(pattern.text(), 0L).intValue()
                                : 0))
                .toList();
        return entry.withMetadata(
                Map.of(List.of(), Json.object().set(FieldPatterns.KEY, FieldPatterns.toJson(patterns))));
    }

    private CatalogEntry override(CatalogEntry entry) {
        Map<List<String>, ObjectNode> changes = new LinkedHashMap<>();
        metadata.forEachEntry((pattern, given) -> {
            if (Names.matches(pattern, entry.id())) {
                given.forEachEntry((key, value) -> {
                    checkKey(entry, pattern, key, value);
                    if (value instanceof ObjectNode ofField) {
                        changes.computeIfAbsent(List.of("properties", key), breadcrumb -> Json.object())
                                .setAll(ofField);
                    } else {
                        String dashed = key.replace('_', '-').replaceFirst("^key-properties$", "table-key-properties");
                        changes.computeIfAbsent(List.of(), breadcrumb -> Json.object())
                                .set(METADATA_KEYS.contains(dashed) ? dashed : key, value);
                    }
                });
            }
        });
        ObjectNode root = changes.getOrDefault(List.of(), Json.object());
        if (root.has("replication-key") && !root.has("replication-method")) {
            root.put("replication-method", "INCREMENTAL");
        }
        return changes.isEmpty() ? entry : entry.withMetadata(changes);
    }

    private static void checkKey(CatalogEntry entry, String pattern, String key, JsonNode value) {
        Collection<String> known = value.isObject()
                ? entry.schema()
                        .map(schema -> schema.path("properties").propertyNames())
                        .orElse(List.of(key))
                : METADATA_KEYS;
        Optional<String> meant = Spelling.closest(key, known);
        boolean wrong = value.isObject()
                ? !known.contains(key) && (pattern.equals(entry.id()) || meant.isPresent())
                : meant.isPresent()
                        && !known.contains(key.replace('_', '-'))
                        && !key.matches("key[-_]properties|forced-.*|valid-.*");
        if (wrong) {
            throw new ConfigException("Setting 'metadata." + pattern + "." + key + "' is unknown to '" + entry.id()
                    + "'"
                    + meant.map(close -> "; did you mean '" + close + "'?").orElse("."));
        }
    }

    private CatalogEntry choose(CatalogEntry entry, Set<String> unused) {
        List<Pattern> matches = matches(entry);
        boolean selected = isSelected(matches) && !metadataDeselects(entry);
        matches.stream()
                .filter(match -> match.isWholeStream() || !selected)
                .forEach(match -> unused.remove(match.text()));
        Map<List<String>, ObjectNode> changes = new LinkedHashMap<>();
        if (selected) {
            FieldChoice choice = new FieldChoice(entry, matches, unused, changes);
            choice.visit(
                    entry.schema().map(FieldType::parse).orElse(FieldType.ANY),
                    List.of(),
                    "",
                    matches.stream().anyMatch(match -> !match.excludes() && match.isWholeStream()));
        }
        return entry.withSelected(selected).withMetadata(changes);
    }

    private boolean metadataDeselects(CatalogEntry entry) {
        return metadata.propertyStream()
                .anyMatch(rule -> Names.matches(rule.getKey(), entry.id())
                        && !rule.getValue().path("selected").booleanValue(true));
    }

    /** Chooses among one stream's fields, at every depth. */
    private record FieldChoice(
            CatalogEntry entry, List<Pattern> matches, Set<String> unused, Map<List<String>, ObjectNode> changes) {

        /** Returns whether any field of the type is selected. */
        boolean visit(FieldType type, List<String> breadcrumb, String prefix, boolean inherited) {
            boolean any = false;
            for (Map.Entry<String, FieldType> field :
                    (type.items() == null ? type : type.items()).fields().entrySet()) {
                String path = prefix + field.getKey();
                List<String> inner = Stream.of(
                                breadcrumb,
                                type.items() == null ? List.<String>of() : List.of("items"),
                                List.of("properties", field.getKey()))
                        .flatMap(List::stream)
                        .toList();
                List<Pattern> own = matches.stream()
                        .filter(match -> !match.isWholeStream() && Names.matches(match.field(), path))
                        .toList();
                own.forEach(match -> unused.remove(match.text()));
                Optional<Pattern> exclusion =
                        own.stream().filter(Pattern::excludes).findFirst();
                boolean included = inherited
                        || path.equals(Selection.DELETED_AT)
                        || own.stream().anyMatch(match -> !match.excludes());
                boolean needed = isNeeded(inner, path);
                if (needed && exclusion.isPresent()) {
                    throw Selection.cannotExclude(exclusion.get().text(), entry.id(), path);
                }
                boolean selected =
                        (visit(field.getValue(), inner, path + ".", included || needed) || included || needed)
                                && exclusion.isEmpty();
                if (!selected
                        || (breadcrumb.isEmpty()
                                && entry.metadata(inner).path("selected").booleanValue(true)
                                && !entry.metadata(inner).isMissingNode())) {
                    changes.put(inner, Json.object().put("selected", selected));
                }
                any |= selected;
            }
            return any;
        }

        private boolean isNeeded(List<String> breadcrumb, String path) {
            return entry.metadata(breadcrumb).path("inclusion").stringValue("").equals("automatic")
                    || entry.keys().orElse(List.of()).contains(path)
                    || entry.replicationKey().equals(Optional.of(path));
        }
    }
}
