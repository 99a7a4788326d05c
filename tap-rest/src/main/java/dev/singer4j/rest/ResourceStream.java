package dev.singer4j.rest;

import dev.singer4j.http.Endpoint;
import dev.singer4j.http.Request;
import dev.singer4j.http.RestClient;
import dev.singer4j.http.RestStream;
import dev.singer4j.protocol.Json;
import dev.singer4j.tap.Slice;
import dev.singer4j.tap.StreamDefinition;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A resource as a stream: its requests are its template, filled from each slice. */
final class ResourceStream extends RestStream {
    private final Resource resource;
    private final boolean post;

    /** For each placeholder of the parent, its field in the partition. */
    private final Map<String, String> parentFields;

    ResourceStream(
            StreamDefinition definition, RestClient client, Resource resource, Map<String, String> parentFields) {
        super(definition, client, endpoint(resource));
        this.resource = resource;
        Placeholders.unknownIn(resource.template.path("path").asString()).ifPresent(unknown -> {
            throw resource.wrong("has " + unknown + " in its path, but no parameter of that name");
        });
        this.post = resource.isPost();
        this.parentFields = parentFields;
    }

    private static Endpoint endpoint(Resource resource) {
        String path = resource.template.path("path").asString();
        Endpoint plain = Endpoint.get(path)
                .namingSettings(
                        ResourceSettings.SELECTOR.key(),
                        "paginator." + PaginatorSettings.STEADY.key(),
                        ResourceSettings.PARTIAL_LISTS.key())
                .partialLists(resource.ofEndpoint(ResourceSettings.PARTIAL_LISTS)
                        .orElse(resource.selected() ? List.of() : List.of("*"))
                        .toArray(String[]::new));
        Endpoint selecting = resource.ofEndpoint(ResourceSettings.SELECTOR)
                .map(plain::recordsAt)
                .orElse(plain);
        boolean oneRecord = resource.ofEndpoint(ResourceSettings.SELECTOR).equals(Optional.of("$"))
                && path.endsWith("}")
                && resource.ownPaginator().isEmpty();
        return oneRecord
                ? selecting
                : resource.ofEndpoint(PaginatorSettings.PAGINATOR)
                        .map(paging -> PaginatorSettings.apply(selecting, paging))
                        .orElse(selecting);
    }

    @Override
    protected Request firstRequest(Slice slice) {
        ObjectNode bounds = resource.incremental()
                .map(cursor -> IncrementalSettings.bounds(cursor, slice))
                .orElseGet(Json::object);
        Function<String, JsonNode> values = name -> parentFields.containsKey(name)
                ? slice.partition().path(parentFields.get(name))
                : bounds.path(name.substring(name.indexOf('.') + 1));
        String path = Placeholders.fillPath(resource.template.path("path").asString(), values, this::inPath);
        JsonNode body = Placeholders.fill(resource.template.path("body"), values);
        Request request =
                !post ? Request.get(path) : resource.isForm() ? Request.postForm(path, body) : Request.post(path, body);
        for (Map.Entry<String, JsonNode> param :
                Placeholders.fill(resource.template.path("params"), values).properties()) {
            request = request.withQuery(param.getKey(), param.getValue());
        }
        for (Map.Entry<String, JsonNode> header :
                Placeholders.fill(resource.template.path("headers"), values).properties()) {
            request = request.withHeader(header.getKey(), header.getValue().asString());
        }
        Request unsized = request;
        return resource.ofEndpoint(PaginatorSettings.PAGINATOR)
                .map(paging -> PaginatorSettings.sized(unsized, paging))
                .orElse(request);
    }
}
