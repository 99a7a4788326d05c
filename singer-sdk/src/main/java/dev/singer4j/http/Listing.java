package dev.singer4j.http;

import dev.singer4j.ExternalException;
import dev.singer4j.internal.Threads;
import dev.singer4j.schema.ContentHash;
import dev.singer4j.schema.JavaValues;
import dev.singer4j.state.RowIdentity;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import tools.jackson.databind.JsonNode;

/** The records of one slice, page by page. Each page is fetched while the one before it is being used. */
final class Listing implements Iterator<List<JsonNode>>, AutoCloseable {
    private static final ExecutorService FETCHERS = Executors.newCachedThreadPool(Threads.named("singer-http"));

    /** A page, and those of its records that no earlier step had. */
    record Step(Page page, List<JsonNode> fresh) {}

    private final Endpoint endpoint;
    private final PageReader reader;
    private final ShiftGuard guard;

    /** The number of the page that each request asked for. */
    private final Map<Long, Integer> requested = new HashMap<>();

    private Future<Optional<Step>> upcoming;

    Listing(Endpoint endpoint, PageReader reader, RowIdentity identity, Request first) {
        this.endpoint = endpoint;
        this.reader = reader;
        guard = new ShiftGuard(reader, identity, endpoint.steadyAdvice);
        upcoming = CompletableFuture.completedFuture(
                read(new PageReader.Place(endpoint.paginator.first(first), 0, 0), List.of())
                        .map(Listing::whole));
    }

    @Override
    public boolean hasNext() {
        return Threads.await(upcoming::get).isPresent();
    }

    @Override
    public List<JsonNode> next() {
        Step step = Threads.await(upcoming::get).orElseThrow();
        Optional<Request> next = endpoint.paginator.next(step.page());
        if (next.isEmpty() && endpoint.checked) {
            PageHints.checkLast(step.page());
        }
        upcoming = next.isEmpty()
                ? CompletableFuture.completedFuture(Optional.empty())
                : FETCHERS.submit(() -> stepAfter(step.page(), next.get()));
        return step.fresh();
    }

    private Optional<Step> stepAfter(Page before, Request request) {
        Optional<Page> page = read(PageReader.Place.after(before, request), before.records());
        if (endpoint.steady || !endpoint.paginator.isPosition(before.request(), request)) {
            return page.map(Listing::whole);
        }
        Optional<Step> step = page.flatMap(next -> guard.check(before, next));
        step.map(taken -> taken.page().number())
                .filter(number -> number <= before.number())
                .ifPresent(resumed -> requested.values().removeIf(number -> number > resumed));
        return step;
    }

    private Optional<Page> read(PageReader.Place place, List<JsonNode> previous) {
        if (requested.put(ContentHash.of(JavaValues.toJson(place.request())), place.pagesBefore() + 1) != null) {
            throw new ExternalException(
                    place.request() + " leads to a page that has been read already; check the paginator.");
        }
        return reader.read(place, previous);
    }

    private static Step whole(Page page) {
        return new Step(page, page.records());
    }

    @Override
    public void close() {
        // An interrupt could come while a rotated token is being saved.
        upcoming.cancel(false);
    }
}
