package dev.singer4j.http;

import dev.singer4j.ExternalException;
import java.util.Optional;
import tools.jackson.databind.node.LongNode;

/**
 * Pages by a number that the client works out: an offset or a page number.
 *
 * @param pageSize the size that requests ask for, or 0 to look for it in them
 * @param maximum the offset or page before which to stop
 * @param pagesPath where answers state the number of pages
 * @param patient whether an empty page is no sign of the end
 * @hidden
 */
public record CountingPaginator(
        Parameter parameter,
        long start,
        boolean byPage,
        int pageSize,
        long maximum,
        Optional<String> pagesPath,
        boolean patient)
        implements Paginator {

    CountingPaginator(Parameter parameter, long start, boolean byPage) {
        this(parameter, start, byPage, 0, Long.MAX_VALUE, Optional.empty(), false);
    }

    @Override
    public Request first(Request request) {
        return at(request, 0);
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
        long position = byPage ? page.number() : page.recordsSoFar();
        return allows(position) && goesOn(page) ? Optional.of(at(page.request(), position)) : Optional.empty();
    }

    private boolean goesOn(Page page) {
        if (!byPage) {
            return !page.records().isEmpty();
        }
        // Some servers filter a page after cutting it, so an empty one need not be the last.
        PageHints hints = new PageHints(page);
        return !hints.isLastNumber()
                && (!page.records().isEmpty() || hints.moreFlag().isPresent());
    }

    /** The request for the page that so many pages or rows lie before. */
    Request at(Request request, long position) {
        return parameter.set(request, LongNode.valueOf(start + position));
    }

    boolean allows(long position) {
        return start + position < maximum;
    }

    /** -1 if the page does not state it. dlt's configs may have the number of records there. */
    long declaredPages(Page page) {
        return pagesPath
                .map(path -> page.response().at(path).asLong(-1))
                .filter(pages -> pages != page.recordsSoFar())
                .orElse(-1L);
    }
}
