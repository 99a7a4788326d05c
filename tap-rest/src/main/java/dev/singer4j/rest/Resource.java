package dev.singer4j.rest;

import dev.singer4j.ConfigException;
import dev.singer4j.config.Config;
import dev.singer4j.config.Setting;
import dev.singer4j.internal.Percent;
import dev.singer4j.protocol.Json;
import dev.singer4j.schema.JavaValues;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One resource's settings, with the defaults and the client's behind them. */
final class Resource {
    private static final Pattern GRAPHQL_QUERY = Pattern.compile(
            "(?s)(?!.*\\bmutation\\b\\s*\\w*\\s*[({])(\\s|#[^\\n]*\\n)*+((query|fragment)\\b[^{]*\\{|\\{{1,2}\\s*\\w+\\s*[({:\\w}]).*");

    final String name;

    /** The request, with placeholders in its texts. */
    final ObjectNode template = Json.object();

    private final List<Config> layers;
    private final List<Config> endpoints;
    private Optional<Config> incremental;

    Resource(Config own, Config defaults, Config client) {
        name = own.find(ResourceSettings.NAME)
                .orElseThrow(() -> new ConfigException("Each of the 'resources' needs a 'name'."));
        layers = List.of(own, defaults);
        endpoints = Stream.concat(
                        layers.stream().flatMap(layer -> layer.find(ResourceSettings.ENDPOINT).stream()),
                        Stream.of(client))
                .toList();
        incremental = ofEndpoint(IncrementalSettings.INCREMENTAL);
        template.put("path", ofEndpoint(ResourceSettings.PATH).orElse(name));
        ObjectNode params = template.putObject("params");
        incremental
                .flatMap(cursor -> cursor.find(IncrementalSettings.START_PARAM))
                .ifPresent(param -> params.put(param, "{incremental.start_value}"));
        merged(ResourceSettings.PARAMS).forEachEntry((param, value) -> bind(params, param, value));
        incremental
                .flatMap(cursor -> cursor.find(IncrementalSettings.END_PARAM))
                .ifPresent(param -> params.put(param, "{incremental.end_value}"));
        template.set("headers", merged(ClientSettings.HEADERS));
        template.set("body", merged(isForm() ? ResourceSettings.FORM : ResourceSettings.JSON));
    }

    <T> Optional<T> find(Setting<T> setting) {
        return layers.stream().flatMap(layer -> layer.given(setting).stream()).findFirst();
    }

    <T> Optional<T> ofEndpoint(Setting<T> setting) {
        return endpoints.stream()
                .flatMap(layer -> layer.given(setting).stream())
                .findFirst();
    }

    /** The credentials of this endpoint, unless they are the client's. */
    Optional<Config> ownAuth() {
        return endpoints.subList(0, endpoints.size() - 1).stream()
                .flatMap(layer -> layer.given(AuthSettings.AUTH).stream())
                .findFirst();
    }

    Optional<Config> ownPaginator() {
        return layers.get(0)
                .find(ResourceSettings.ENDPOINT)
                .flatMap(endpoint -> endpoint.given(PaginatorSettings.PAGINATOR));
    }

    private ObjectNode merged(Setting<?> setting) {
        ObjectNode merged = Json.object();
        endpoints.forEach(layer -> layer.given(setting)
                .map(JavaValues::toJson)
                .ifPresent(entries -> entries.forEachEntry(merged::putIfAbsent)));
        return merged;
    }

    /** Rewrites the older forms of a bound parameter as placeholders. */
    private void bind(ObjectNode params, String param, JsonNode value) {
        switch (value.path("type").stringValue("")) {
            case "incremental" -> {
                if (incremental.isPresent()) {
                    throw wrong("has more than one incremental parameter");
                }
                ObjectNode settings = ((ObjectNode) value.deepCopy()).without("type");
                incremental = Optional.of(Config.of(
                                List.of(IncrementalSettings.INCREMENTAL),
                                Json.object().set("incremental", settings))
                        .get(IncrementalSettings.INCREMENTAL));
                params.put(param, "{incremental.start_value}");
            }
            case "resolve" -> {
                String placeholder = "{resources." + value.path("resource").stringValue("") + "."
                        + value.path("field").stringValue("") + "}";
                String path = template.path("path").asString();
                if (path.contains("{" + param + "}")) {
                    template.put("path", path.replace("{" + param + "}", placeholder));
                } else {
                    params.put(param, placeholder);
                }
            }
            default -> {
                String path = template.path("path").asString();
                if (path.contains("{" + param + "}") && value.isValueNode()) {
                    template.put("path", path.replace("{" + param + "}", asPath(value.asString())));
                } else {
                    params.set(param, value);
                }
            }
        }
    }

    /** The user wrote it, so its slashes and escapes are meant. */
    private static String asPath(String text) {
        return Percent.encode(text).replace("%2F", "/").replaceAll("%25(\\p{XDigit}{2})", "%$1");
    }

    Optional<Config> incremental() {
        return incremental;
    }

    boolean selected() {
        return find(ResourceSettings.SELECTED).orElse(true);
    }

    boolean isForm() {
        return ofEndpoint(ResourceSettings.FORM).isPresent();
    }

    /** dlt sends a GET unless it is told otherwise, and a POST that nobody asked for could write. */
    boolean isPost() {
        Optional<ResourceSettings.Method> method = ofEndpoint(ResourceSettings.METHOD);
        boolean post = method.map(ResourceSettings.Method.POST::equals).orElseGet(this::isGraphQlQuery);
        if (!post
                && (!template.path("body").isEmpty()
                        || ofEndpoint(PaginatorSettings.PAGINATOR)
                                .filter(PaginatorSettings::needsBody)
                                .isPresent())) {
            throw wrong(
                    "has a body, which a GET cannot carry; set 'method' to POST if that request only reads, or else use 'params'");
        }
        return post;
    }

    private boolean isGraphQlQuery() {
        return !isForm()
                && GRAPHQL_QUERY
                        .matcher(template.path("body").path("query").stringValue(""))
                        .matches();
    }

    /** Whether it leaves out rows on purpose, so that it is not the whole table and its children are not either. */
    boolean isPartial() {
        return ofEndpoint(PaginatorSettings.PAGINATOR)
                        .filter(PaginatorSettings::isPartial)
                        .isPresent()
                || incremental.filter(IncrementalSettings::isBackfill).isPresent();
    }

    ConfigException wrong(String words) {
        return new ConfigException("The resource '" + name + "' " + words + ".");
    }
}
