package dev.singer4j.http;

import dev.singer4j.ExternalException;
import java.util.Optional;
import java.util.function.ToLongFunction;
import tools.jackson.databind.node.LongNode;

/** Pages by a number that the client works out: an offset or a page number. */
record CountingPaginator(Parameter parameter, long start, ToLongFunction<Page> progress) implements Paginator {
    @Override
    public Request first(Request request) {
        return parameter.set(request, LongNode.valueOf(start));
    }

    @Override
    public Optional<Request> next(Page page) {
        if (page.repeated()) {
            throw new ExternalException(
                    page.request()
                            + " gave the same records for two pages; check the paginator's parameter, and the number of its first page.");
        }
        // Some servers filter a page after cutting it, so an empty one need not be the last.
        boolean goesOn = !page.records().isEmpty()
                || (PageHints.saysMore(page).isPresent() && progress.applyAsLong(page) == page.number());
        return goesOn
                ? Optional.of(parameter.set(page.request(), LongNode.valueOf(start + progress.applyAsLong(page))))
                : Optional.empty();
    }
}
