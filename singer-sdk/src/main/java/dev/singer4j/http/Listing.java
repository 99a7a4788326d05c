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
    private final Paging paging;
    private final PageReader reader;
    private final ShiftGuard guard;
    private final ListingEnd end;
    private final Optional<HiddenRows> hiddenRows;

    /** The number of the page that each request asked for. */
    private final Map<Long, Integer> requested = new HashMap<>();

    private Future<Optional<Step>> upcoming;
    private long sent;

    Listing(RestClient client, Endpoint endpoint, Gaps gaps, Request first) {
        this.endpoint = endpoint;
        RowIdentity identity = gaps.definition().identity();
        paging = Paging.of(endpoint.paginator);
        reader = new PageReader(client, endpoint, gaps);
        guard = new ShiftGuard(reader, identity, endpoint.steadyAdvice);
        end = new ListingEnd(endpoint, paging, reader, gaps);
        hiddenRows = paging.source() instanceof CountingPaginator counting
                ? Optional.of(new HiddenRows(counting, paging, reader, end, identity, first))
                : Optional.empty();
        upcoming = CompletableFuture.completedFuture(
                read(new PageReader.Place(paging.first(first), 0, 0), List.of()).map(Listing::whole));
    }

    @Override
    public boolean hasNext() {
        return Threads.await(upcoming::get).isPresent();
    }

    @Override
    public List<JsonNode> next() {
        Step step = Threads.await(upcoming::get).orElseThrow();
        sent += step.fresh().size();
        Optional<PageReader.Place> next = placeAfter(step.page());
        upcoming = next.isEmpty()
                ? CompletableFuture.completedFuture(Optional.empty())
                : FETCHERS.submit(() -> stepAfter(step.page(), next.get()));
        return step.fresh();
    }

    private Optional<PageReader.Place> placeAfter(Page page) {
        PageHints hints = new PageHints(page);
        end.note(page, hints);
        Optional<PageReader.Place> next = hiddenRows
                .flatMap(rows -> rows.placeAfter(page, hints, sent))
                .or(() -> paging.step().next(page).map(request -> PageReader.Place.after(page, request)));
        if (next.isEmpty()) {
            end.check(
                    page,
                    hints,
                    hiddenRows.map(rows -> rows.accountedFor(page, sent)).orElse(page.recordsSoFar()));
        }
        return next;
    }

    private Optional<Step> stepAfter(Page before, PageReader.Place place) {
        boolean guarded = !endpoint.steady && paging.isPosition(before.request(), place.request());
        if (guarded) {
            reader.readsPagesTwice();
        }
        Optional<Page> page = read(place, before.records());
        Optional<Step> step = guarded ? page.flatMap(next -> guard.check(before, next)) : page.map(Listing::whole);
        step.map(taken -> taken.page().number())
                .filter(number -> number <= before.number())
                .ifPresent(resumed -> requested.values().removeIf(number -> number > resumed));
        return step.map(taken ->
                hiddenRows.map(rows -> rows.withoutOverlap(before, taken)).orElse(taken));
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
