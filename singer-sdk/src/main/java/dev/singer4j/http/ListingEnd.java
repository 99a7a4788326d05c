package dev.singer4j.http;

import dev.singer4j.ExternalException;
import java.net.HttpURLConnection;
import java.util.Optional;

/** Remembers what a listing's pages have promised, and holds its end against that. */
final class ListingEnd {
    private final Endpoint endpoint;
    private final Paging paging;
    private final PageReader reader;
    private final Gaps gaps;

    private final Total declared = new Total();
    private final Total hinted = new Total();
    private long pages = -1;
    private Optional<String> flagBefore = Optional.empty();
    private Optional<String> flag = Optional.empty();

    /** Rows may come and go while a listing is read, so only the least total that it has stated is owed. */
    private static final class Total {
        long least = -1;
        boolean stated;

        /** A number that its own page covers may count only that page. */
        void note(long total, Page page) {
            stated |= total >= 0;
            if (total > page.records().size()) {
                least = least < 0 ? total : Math.min(least, total);
            }
        }
    }

    ListingEnd(Endpoint endpoint, Paging paging, PageReader reader, Gaps gaps) {
        this.endpoint = endpoint;
        this.paging = paging;
        this.reader = reader;
        this.gaps = gaps;
    }

    void note(Page page, PageHints hints) {
        declared.note(paging.declaredTotal(page), page);
        hinted.note(hints.total(), page);
        long stated = Math.max(
                hints.pages(),
                paging.source() instanceof CountingPaginator counting ? counting.declaredPages(page) : -1);
        pages = stated >= 0 && (stated > 0 || page.number() == 1) ? stated : reader.isBlank(page) ? pages : -1;
        flagBefore = flag;
        flag = hints.moreFlag();
    }

    /** The number of records that the listing has promised, or -1. */
    long total() {
        return Math.max(declared.least, endpoint.checked ? hinted.least : -1);
    }

    /** The number of pages that it has promised, or -1. */
    long pages() {
        return endpoint.checked ? pages : -1;
    }

    /** Fails unless the listing may end at this page. {@code rows} is how many it accounts for. */
    void check(Page page, PageHints hints, long rows) {
        boolean stoppedOnPurpose = !endpoint.checked && paging.isLast().test(page);
        if (!stoppedOnPurpose && rows < total()) {
            throw Paging.shortOf(Math.min(rows, page.recordsSoFar()), total(), page);
        }
        boolean done = hints.saysDone() || paging.declaredFlag(page).equals(Optional.of(false));
        boolean blank = reader.isBlank(page);
        boolean shown = done || Paging.isNoContent(page) || (page.records().isEmpty() && !blank);
        if (paging.totalPath().isPresent() && !declared.stated && !shown && !stoppedOnPurpose) {
            throw new ExternalException("The answer to " + page.request() + " has no number at '"
                    + paging.totalPath().get()
                    + "', so nothing shows that the listing has ended; run again, or check that path.");
        }
        if (endpoint.checked) {
            Optional<String> sign = hints.signOfMore().or(() -> brokenPromise(page, done, blank));
            if (sign.isPresent()) {
                throw Paging.unfinished(page, sign.get());
            }
        }
        if (!done && !hints.namesNoNextPage() && !declared.stated && !hinted.stated && pages < 0) {
            checkWithoutSigns(page, hints, blank);
        }
    }

    private Optional<String> brokenPromise(Page page, boolean done, boolean blank) {
        if (pages > page.number() || (pages == page.number() && pages > 1 && blank && !done)) {
            return Optional.of("the listing has " + pages + " pages");
        }
        return flagBefore
                .filter(promise -> page.records().isEmpty() && !done)
                .map(promise -> "it is empty, and on the page before it " + promise);
    }

    /** Nothing in the answers speaks for or against the end. */
    private void checkWithoutSigns(Page page, PageHints hints, boolean blank) {
        if (page.number() > 1) {
            return;
        }
        if (blank && reader.isSilent(page)) {
            gaps.nothingCame(page.request());
        }
        if (!endpoint.checked
                || !paging.source().equals(Links.DETECTED)
                || page.records().isEmpty()) {
            return;
        }
        if (page.response().status() == HttpURLConnection.HTTP_PARTIAL) {
            throw Paging.unfinished(page, "its status is 206, Partial Content");
        }
        if (hints.isFull()) {
            throw Paging.unfinished(page, "it is as long as the page size that it states");
        }
        if (Links.pageSize(page.request()) == page.records().size()
                && page.response().header("Link").isEmpty()) {
            gaps.doubt(
                    page.request()
                            + " gave a full page and no way to a next one, so set a paginator (single_page or singlePage() if that is all)");
        }
    }
}
