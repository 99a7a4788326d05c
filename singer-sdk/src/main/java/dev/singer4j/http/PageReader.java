package dev.singer4j.http;

import dev.singer4j.ExternalException;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** Fetches a page and finds its records. */
final class PageReader {
    /** A page's request, and how many pages and records lie before it. */
    record Place(Request request, int pagesBefore, long recordsBefore) {
        static Place of(Page page) {
            return new Place(
                    page.request(),
                    page.number() - 1,
                    page.recordsSoFar() - page.records().size());
        }

        static Place after(Page page, Request request) {
            return new Place(request, page.number(), page.recordsSoFar());
        }
    }

    private final RestClient client;
    private final Endpoint endpoint;
    private final BiConsumer<Request, Boolean> onIgnored;

    /** {@code onIgnored} hears of an answer that a rule ignores, and whether records came before it. */
    PageReader(RestClient client, Endpoint endpoint, BiConsumer<Request, Boolean> onIgnored) {
        this.client = client;
        this.endpoint = endpoint;
        this.onIgnored = onIgnored;
    }

    /** Empty if a rule ignores the answer. {@code previous} holds the records that were read last. */
    Optional<Page> read(Place place, List<JsonNode> previous) {
        Request request = place.request();
        Optional<Response> response = client.fetch(
                request,
                endpoint.records
                        .filter(path -> path.isRoot() || path.toString().matches("(\\$\\.)?errors?\\b.*"))
                        .isEmpty());
        if (response.isEmpty()) {
            onIgnored.accept(request, place.recordsBefore() > 0 || !previous.isEmpty());
        }
        return response.map(answer -> {
            List<JsonNode> records = records(request, answer.body());
            return new Page(
                    request,
                    answer,
                    records,
                    place.pagesBefore() + 1,
                    place.recordsBefore() + records.size(),
                    !records.isEmpty() && records.equals(previous));
        });
    }

    private List<JsonNode> records(Request request, JsonNode body) {
        if (body.isMissingNode() || (body.isContainer() && body.isEmpty())) {
            return List.of();
        }
        JsonNode found = endpoint.records.map(path -> path.in(body)).orElseGet(() -> onlyList(body));
        if (!found.isContainer() && !found.isNull()) {
            throw new ExternalException("The answer to " + request
                    + endpoint.records
                            .map(path -> " has no records at '" + path + "'")
                            .orElse(" has no one list that is surely its records")
                    + "; its fields are " + body.propertyNames() + ", so set " + endpoint.recordsSetting
                    + " to the path of the records, or to $ if the answer is one.");
        }
        return found.isObject() ? List.of(found) : found.valueStream().toList();
    }

    private static JsonNode onlyList(JsonNode body) {
        if (body.isArray()) {
            return body;
        }
        List<String> lists = body.propertyNames().stream()
                .filter(name -> body.get(name).isArray())
                .toList();
        if (lists.size() != 1 || lists.get(0).matches("(?i)_?(errors|warnings|messages|links)")) {
            return MissingNode.getInstance();
        }
        // The body may be one record with a list in it, or keep its records deeper down.
        boolean doubtful = body.has("id")
                || (body.get(lists.get(0)).isEmpty()
                        && body.valueStream()
                                .filter(JsonNode::isObject)
                                .flatMap(JsonNode::valueStream)
                                .anyMatch(inner -> inner.path(0).isObject()));
        return doubtful ? MissingNode.getInstance() : body.get(lists.get(0));
    }
}
