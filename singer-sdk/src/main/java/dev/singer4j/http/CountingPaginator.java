package dev.singer4j.http;

import dev.singer4j.ExternalException;
import java.util.Optional;
import tools.jackson.databind.node.LongNode;

/** Pages by a number that the client works out: an offset or a page number. */
record CountingPaginator(Parameter parameter, long start, boolean byPage) implements Paginator {
    @Override
    public Request first(Request request) {
        return parameter.set(request, LongNode.valueOf(start));
    }

    @Override
    public boolean isPosition(Request before, Request next) {
        return true;
    }

    @Override
    public Optional<Request> next(Page page) {
        if (page.repeated()) {
            throw new ExternalException(
                    page.request()
                            + " gave the same records for two pages; check the paginator's parameter, and the number of its first page.");
        }
        // Some servers filter a page after cutting it, so an empty one need not be the last.
        boolean goesOn = byPage
                ? !PageHints.isLastNumber(page)
                        && (!page.records().isEmpty()
                                || PageHints.saysMore(page).isPresent())
                : !page.records().isEmpty();
        return goesOn
                ? Optional.of(parameter.set(
                        page.request(), LongNode.valueOf(start + (byPage ? page.number() : page.recordsSoFar()))))
                : Optional.empty();
    }
}
