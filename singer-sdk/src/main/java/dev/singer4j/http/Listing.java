package dev.singer4j.http;

import dev.singer4j.ExternalException;
import dev.singer4j.internal.Threads;
import dev.singer4j.schema.ContentHash;
import dev.singer4j.schema.JavaValues;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.BiConsumer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** The pages of one slice. Each is fetched while the one before it is being used. */
final class Listing implements Iterator<Page>, AutoCloseable {
    private static final ExecutorService FETCHERS = Executors.newCachedThreadPool(Threads.named("singer-http"));

    private final RestClient client;
    private final Endpoint endpoint;
    private final BiConsumer<Request, Boolean> onIgnored;
    private final Set<Long> requested = new HashSet<>();
    private Future<Optional<Page>> upcoming;

    /** {@code onIgnored} hears of an answer that a rule ignores, and whether records came before it. */
    Listing(RestClient client, Endpoint endpoint, Request first, BiConsumer<Request, Boolean> onIgnored) {
        this.client = client;
        this.endpoint = endpoint;
        this.onIgnored = onIgnored;
        upcoming = CompletableFuture.completedFuture(fetch(endpoint.paginator.first(first), Optional.empty()));
    }

    @Override
    public boolean hasNext() {
        return Threads.await(upcoming::get).isPresent();
    }

    @Override
    public Page next() {
        Page page = Threads.await(upcoming::get).orElseThrow();
        Optional<Request> next = endpoint.paginator.next(page);
        if (next.isEmpty() && endpoint.checked) {
            PageHints.checkLast(page);
        }
        upcoming = next.isEmpty()
                ? CompletableFuture.completedFuture(Optional.empty())
                : FETCHERS.submit(() -> fetch(next.get(), Optional.of(page)));
        return page;
    }

    private Optional<Page> fetch(Request request, Optional<Page> before) {
        if (!requested.add(ContentHash.of(JavaValues.toJson(request)))) {
            throw new ExternalException(request + " leads to a page that has been read already; check the paginator.");
        }
        long recordsBefore = before.map(Page::recordsSoFar).orElse(0L);
        Optional<Response> response = client.fetch(
                request,
                endpoint.records
                        .filter(path -> path.isRoot() || path.toString().matches("(\\$\\.)?errors?\\b.*"))
                        .isEmpty());
        if (response.isEmpty()) {
            onIgnored.accept(request, recordsBefore > 0);
        }
        return response.map(answer -> {
            List<JsonNode> records = records(request, answer.body());
            return new Page(
                    request,
                    answer,
                    records,
                    before.map(Page::number).orElse(0) + 1,
                    recordsBefore + records.size(),
                    !records.isEmpty()
                            && before.filter(page -> page.records().equals(records))
                                    .isPresent());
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

    @Override
    public void close() {
        // An interrupt could come while a rotated token is being saved.
        upcoming.cancel(false);
    }
}
