package dev.singer4j.rest;

import dev.singer4j.config.Config;
import dev.singer4j.config.Secrets;
import dev.singer4j.config.Setting;
import dev.singer4j.http.Authenticator;
import dev.singer4j.http.ResponseRule;
import dev.singer4j.http.RestClient;
import dev.singer4j.tap.StreamDefinition;
import dev.singer4j.tap.TapContext;
import dev.singer4j.tap.TapStream;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Builds the resources' streams, each parent before its children. */
final class Resources {
    private static final List<String> BOUNDS = List.of(
            "incremental.start_value", "incremental.last_value", "incremental.initial_value", "incremental.end_value");

    private final Map<String, Resource> byName = new LinkedHashMap<>();
    private final Map<String, TapStream> streams = new HashMap<>();
    private final Map<Config, Authenticator> credentials = new HashMap<>();
    private final Set<String> entered = new HashSet<>();
    private final Set<Resource> partial = new HashSet<>();
    private final RestClient client;
    private final TapContext context;

    Resources(List<Resource> resources, RestClient client, TapContext context) {
        this.client = client;
        this.context = context;
        for (Resource resource : resources) {
            if (byName.put(resource.name, resource) != null) {
                throw resource.wrong("is listed twice");
            }
            Secrets.in(resource.template, List.of()).forEach(context.log()::hide);
        }
    }

    TapStream stream(Resource resource) {
        TapStream stream = streams.get(resource.name);
        if (stream == null) {
            if (!entered.add(resource.name)) {
                throw resource.wrong("is its own ancestor");
            }
            stream = build(resource);
            streams.put(resource.name, stream);
        }
        return stream;
    }

    private TapStream build(Resource resource) {
        Map<String, String> parentFields = new LinkedHashMap<>();
        Map<String, String> partition = new LinkedHashMap<>();
        Set<Resource> parents = new HashSet<>();
        for (String placeholder : Placeholders.in(resource.template).toList()) {
            if (BOUNDS.contains(placeholder) && resource.incremental().isPresent()) {
                continue;
            }
            Resource parent = byName.values().stream()
                    .filter(other -> placeholder.startsWith("resources." + other.name + "."))
                    .max(Comparator.comparingInt(other -> other.name.length()))
                    .orElseThrow(() -> resource.wrong("uses {" + placeholder
                            + "}, which is neither a field of another resource nor a bound of its own cursor"));
            String field = placeholder
                    .substring(("resources." + parent.name + ".").length())
                    .replaceFirst("^\\$\\.", "");
            parents.add(parent);
            parentFields.put(placeholder, parent.name + "." + field);
            partition.put(parent.name + "." + field, field);
        }
        if (parents.size() > 1
                || (parents.isEmpty()
                        && resource.find(ResourceSettings.INHERITED)
                                .filter(fields -> !fields.isEmpty())
                                .isPresent())) {
            throw resource.wrong(
                    parents.isEmpty() ? "has include_from_parent, but no parent" : "has more than one parent");
        }
        StreamDefinition definition = define(resource);
        for (Resource parent : parents) {
            definition = definition.childOf(stream(parent), partition);
            for (String field : resource.find(ResourceSettings.INHERITED).orElse(List.of())) {
                definition = definition.inherit("_" + parent.name + "_" + field, field);
            }
        }
        if (resource.isPartial() || parents.stream().anyMatch(partial::contains)) {
            partial.add(resource);
        } else if (isSnapshot(resource)) {
            definition = definition.snapshot();
        }
        return new ResourceStream(definition, clientOf(resource), resource, parentFields);
    }

    private RestClient clientOf(Resource resource) {
        RestClient own = resource.ownAuth()
                .map(auth ->
                        client.with(credentials.computeIfAbsent(auth, given -> AuthSettings.build(given, context))))
                .orElse(client);
        for (ResponseRule rule : resource.ofEndpoint(ResourceSettings.ACTIONS).orElse(List.of())) {
            own = own.with(rule);
        }
        return own;
    }

    private static StreamDefinition define(Resource resource) {
        StreamDefinition plain = StreamDefinition.named(
                        resource.find(ResourceSettings.TABLE).orElse(resource.name))
                .keys(resource.find(ResourceSettings.KEYS).orElse(List.of()).toArray(String[]::new));
        StreamDefinition definition = resource.incremental()
                .map(cursor -> IncrementalSettings.apply(plain, cursor))
                .orElse(plain);
        definition =
                resource.find(ResourceSettings.SCHEMA).map(definition::schema).orElse(definition);
        Map<String, Setting<?>> hints = new TreeMap<>(Map.of(
                "load_method",
                ResourceSettings.DISPOSITION,
                "merge_key",
                ResourceSettings.MERGE_KEY,
                "max_nesting",
                ResourceSettings.NESTING,
                "schema_contract",
                ResourceSettings.CONTRACT));
        for (Map.Entry<String, Setting<?>> hint : hints.entrySet()) {
            Optional<?> value = resource.find(hint.getValue());
            definition = value.isPresent() ? definition.hint(hint.getKey(), value.get()) : definition;
        }
        return definition;
    }

    private static boolean isSnapshot(Resource resource) {
        boolean history = resource.find(ResourceSettings.DISPOSITION).equals(Optional.of("scd2"))
                && resource.incremental().isEmpty();
        return resource.find(ResourceSettings.SNAPSHOT).orElse(history);
    }
}
