package dev.singer4j.http;

import dev.singer4j.ExternalException;
import java.net.HttpURLConnection;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * A paginator with what has been declared about its end.
 *
 * @param step finds the next page by all of that but the total, which a listing checks across its pages
 */
record Paging(
        Paginator source, Paginator step, Predicate<Page> isLast, Optional<String> flagPath, Optional<String> totalPath)
        implements Paginator {

    static Paging of(Paginator paginator) {
        return paginator instanceof Paging paging
                ? paging
                : new Paging(
                        paginator,
                        // An empty last page may repeat the token that led to it.
                        page -> paginator
                                .next(page)
                                .filter(next -> !(page.records().isEmpty() && next.equals(page.request()))),
                        page -> false,
                        Optional.empty(),
                        Optional.empty());
    }

    @Override
    public Request first(Request request) {
        return source.first(request);
    }

    @Override
    public boolean isPosition(Request before, Request next) {
        return source.isPosition(before, next);
    }

    @Override
    public Optional<Request> next(Page page) {
        Optional<Request> next = step.next(page);
        if (next.isEmpty() && page.recordsSoFar() < declaredTotal(page)) {
            throw shortOf(page.recordsSoFar(), declaredTotal(page), page);
        }
        return next;
    }

    @Override
    public Paginator until(Predicate<Page> last) {
        return new Paging(
                source,
                page -> last.test(page) ? Optional.empty() : step.next(page),
                isLast.or(last),
                flagPath,
                totalPath);
    }

    @Override
    public Paginator withHasMore(String path) {
        return new Paging(source, page -> nextByFlag(page, path), isLast, Optional.of(path), totalPath);
    }

    @Override
    public Paginator withTotal(String path) {
        return new Paging(source, step, isLast, flagPath, Optional.of(path));
    }

    private Optional<Request> nextByFlag(Page page, String path) {
        Optional<Boolean> more = Hint.truth(page.response().at(path));
        Optional<Request> next = more.orElse(true) ? step.next(page) : Optional.empty();
        if (next.isEmpty() && more.orElse(false)) {
            throw unfinished(page, "'" + path + "' is true");
        }
        if (next.isEmpty()
                && more.isEmpty()
                && !isNoContent(page)
                && (page.records().isEmpty() || !isLast.test(page))) {
            throw new ExternalException("The answer to " + page.request() + " has no true or false at '" + path
                    + "', so nothing shows that the listing has ended; run again, or check that path.");
        }
        return next;
    }

    Optional<Boolean> declaredFlag(Page page) {
        return flagPath.flatMap(path -> Hint.truth(page.response().at(path)));
    }

    /** -1 if none is declared, or the page lacks it. */
    long declaredTotal(Page page) {
        return totalPath.map(path -> page.response().at(path).asLong(-1)).orElse(-1L);
    }

    /** Whether the server says that there is nothing to list at all. */
    static boolean isNoContent(Page page) {
        return page.number() == 1 && page.response().status() == HttpURLConnection.HTTP_NO_CONTENT;
    }

    static ExternalException shortOf(long read, long total, Page page) {
        return unfinished(page, "only " + read + " of " + total + " records have been read");
    }

    static ExternalException unfinished(Page page, String evidence) {
        return new ExternalException("The paginator finds no next page after " + page.request() + ", but " + evidence
                + "; check the paginator, or turn check_last_page off (unchecked() in Java) if that is all.");
    }
}
