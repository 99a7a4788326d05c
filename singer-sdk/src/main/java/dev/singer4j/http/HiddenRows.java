package dev.singer4j.http;

import dev.singer4j.state.RowIdentity;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/**
 * Pages by position through a server that hides rows after it has cut a page. Its short page looks just like that of a
 * server that caps the size, so an offset advances only by the records received, which skips nothing in either case.
 * Pages may then overlap, and an empty one need not be the last.
 */
final class HiddenRows {
    private static final int MAX_LOOKS = 50;
    private static final int PATIENT_LOOKS = 3;
    private static final int MAX_EMPTY_PAGES = 10_000;

    private final CountingPaginator counting;
    private final Paging paging;
    private final PageReader reader;
    private final ListingEnd end;
    private final RowIdentity identity;

    /** The page size that is asked for, or 0. */
    private final int limit;

    /** Whether the server has been seen to hide rows. */
    private boolean hides;

    /** No window of the server is narrower than its longest page. */
    private int longest;

    private int filledPages;
    private int emptyPages;
    private List<JsonNode> firstRecord = List.of();
    private List<JsonNode> lastRecords = List.of();
    private long lastEnd;

    /** A position at which the listing is known to go on. */
    private long goesOnAt;

    HiddenRows(
            CountingPaginator counting,
            Paging paging,
            PageReader reader,
            ListingEnd end,
            RowIdentity identity,
            Request first) {
        this.counting = counting;
        this.paging = paging;
        this.reader = reader;
        this.end = end;
        this.identity = identity;
        limit = counting.pageSize() > 0 ? counting.pageSize() : Links.pageSize(first);
    }

    /** Where to go on although the paginator would stop at this page. {@code sent} counts the records so far, each once. */
    Optional<PageReader.Place> placeAfter(Page page, PageHints hints, long sent) {
        note(page);
        if (hints.saysDone() || paging.declaredFlag(page).equals(Optional.of(false))) {
            return Optional.empty();
        }
        // A total may leave the hidden rows out, and is then passed by the offset too early.
        boolean totalIsEarly = hides && sent < end.total();
        if (!page.records().isEmpty()) {
            return totalIsEarly
                            && !counting.byPage()
                            && paging.isLast().test(page)
                            && look(page, page.recordsSoFar()).isPresent()
                    ? Optional.of(place(page, page.recordsSoFar()))
                    : Optional.empty();
        }
        if ((paging.isLast().test(page) && !totalIsEarly) || counting.next(page).isPresent()) {
            return Optional.empty();
        }
        long position = counting.byPage() ? page.number() - 1 : page.recordsSoFar();
        return position < goesOnAt || findsMore(page, position, sent)
                ? Optional.of(place(
                        page, Math.min(goesOnAt, position + (counting.byPage() ? 1 : Math.max(1, longest)))))
                : Optional.empty();
    }

    private void note(Page page) {
        emptyPages = page.records().isEmpty() ? emptyPages + 1 : 0;
        if (emptyPages > MAX_EMPTY_PAGES) {
            throw Paging.unfinished(page, "the last " + MAX_EMPTY_PAGES + " pages were empty and promised more");
        }
        if (!page.records().isEmpty()) {
            filledPages++;
            longest = Math.max(longest, page.records().size());
            firstRecord = firstRecord.isEmpty() ? List.of(page.records().get(0)) : firstRecord;
            lastRecords = page.records();
            lastEnd = page.recordsSoFar();
        }
    }

    /** Looks ahead of an empty page in whole windows: as far as the listing promises more, and once after a short page. */
    private boolean findsMore(Page empty, long position, long sent) {
        int window = counting.byPage() ? 1 : Math.max(1, Math.max(limit, longest));
        int unpromised = unpromisedLooks(empty, sent);
        boolean mayBeCapped = !counting.byPage()
                && longest > 0
                && longest < window
                && (promises(empty, position + longest) || (unpromised > 0 && filledPages > 1));
        if (mayBeCapped && hasNewRows(look(empty, position + longest))) {
            return goOnAt(position + longest);
        }
        Page last = empty;
        for (int looks = 1; looks <= MAX_LOOKS; looks++) {
            long ahead = position + (long) looks * window;
            Optional<Page> seen = looks <= unpromised || promises(last, ahead) ? look(empty, ahead) : Optional.empty();
            if (seen.isEmpty()) {
                return false;
            }
            // A flag that turns false is the end that the empty pages before it lacked.
            if (hasNewRows(seen)
                    || (flag(last).orElse(false) && !flag(seen.get()).orElse(true))) {
                longest = Math.max(longest, seen.get().records().size());
                return goOnAt(ahead);
            }
            last = seen.get();
        }
        return false;
    }

    private int unpromisedLooks(Page empty, long sent) {
        if (!counting.byPage() && sent < end.total()) {
            return totalOmitsHiddenRows(empty) ? MAX_LOOKS : PATIENT_LOOKS;
        }
        if ((counting.byPage() ? end.pages() : end.total()) >= 0) {
            return 0;
        }
        if (counting.patient()) {
            return counting.maximum() < Long.MAX_VALUE ? MAX_LOOKS : PATIENT_LOOKS;
        }
        return !counting.byPage() && filledPages > 0 && (hides || lastRecords.size() < limit) ? 1 : 0;
    }

    /** Whether rows were found beyond the total, which so counts only those that are shown. */
    private boolean totalOmitsHiddenRows(Page page) {
        return hides
                && lastEnd > Math.max(end.total(), Math.max(paging.declaredTotal(page), new PageHints(page).total()));
    }

    private boolean promises(Page page, long position) {
        return position < (counting.byPage() ? end.pages() : end.total())
                || flag(page).orElse(false);
    }

    private Optional<Boolean> flag(Page page) {
        PageHints hints = new PageHints(page);
        return paging.declaredFlag(page)
                .or(() ->
                        hints.saysDone() ? Optional.of(false) : hints.moreFlag().map(more -> true));
    }

    private boolean goOnAt(long position) {
        hides = true;
        goesOnAt = position;
        return true;
    }

    /** Past the end, some servers send their first or last page again. */
    private boolean hasNewRows(Optional<Page> page) {
        return page.filter(seen -> !seen.records().isEmpty()
                        && !firstRecord.contains(seen.records().get(0))
                        && !lastRecords.contains(
                                seen.records().get(seen.records().size() - 1)))
                .isPresent();
    }

    private Optional<Page> look(Page from, long position) {
        return counting.allows(position) ? reader.peek(place(from, position)) : Optional.empty();
    }

    private PageReader.Place place(Page from, long position) {
        Request request = counting.at(from.request(), position);
        return counting.byPage()
                ? new PageReader.Place(request, (int) position, from.recordsSoFar())
                : new PageReader.Place(request, from.number(), position);
    }

    /** The step without the rows that the page before it ended with, since its window began inside that one. */
    Listing.Step withoutOverlap(Page before, Listing.Step step) {
        Page page = step.page();
        if (counting.byPage()
                || page.number() <= before.number()
                || (limit > 0 && before.records().size() >= limit)) {
            return step;
        }
        if (page.repeated() && !leavesTheWindow(before)) {
            return step;
        }
        int overlap = overlap(before.records(), page.records());
        if (overlap > 0 && !hides && !identity.keyed() && areEqualRows(before, page)) {
            overlap = 0;
        }
        hides |= overlap > 0;
        List<JsonNode> rest = page.records().subList(overlap, page.records().size());
        return new Listing.Step(
                PageReader.unrepeated(page), rest.size() < step.fresh().size() ? rest : step.fresh());
    }

    /** Tells two windows that show the same few rows from a server that ignores the offset. */
    private boolean leavesTheWindow(Page before) {
        return limit > 0
                && reader.peek(place(before, PageReader.Place.of(before).recordsBefore() + limit))
                        .filter(seen -> !seen.records().equals(before.records()))
                        .isPresent();
    }

    private int overlap(List<JsonNode> earlier, List<JsonNode> later) {
        if (later.isEmpty()) {
            return 0;
        }
        long[] tail = earlier.stream().mapToLong(identity::of).toArray();
        long head = identity.of(later.get(0));
        return IntStream.range(Math.max(0, tail.length - later.size()), tail.length)
                .filter(from -> tail[from] == head
                        && Arrays.equals(
                                Arrays.copyOfRange(tail, from, tail.length),
                                later.stream()
                                        .limit(tail.length - from)
                                        .mapToLong(identity::of)
                                        .toArray()))
                .map(from -> tail.length - from)
                .findFirst()
                .orElse(0);
    }

    /** Rows without a key may be equal. They are two if a page that spans the border shows both. */
    private boolean areEqualRows(Page before, Page page) {
        List<JsonNode> pair = List.of(
                before.records().get(before.records().size() - 1),
                page.records().get(0));
        return look(before, before.recordsSoFar() - 1)
                .map(seen -> seen.records().stream().limit(2).toList().equals(pair))
                .orElse(true);
    }

    /** How much of a total the listing accounts for. A server that hides rows may also hide those of its last window. */
    long accountedFor(Page last, long sent) {
        if (!hides || counting.byPage()) {
            return last.recordsSoFar();
        }
        return totalOmitsHiddenRows(last) ? sent : last.recordsSoFar() + Math.max(limit, longest);
    }
}
