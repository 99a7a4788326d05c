package dev.singer4j.http;

import dev.singer4j.ExternalException;
import dev.singer4j.schema.ContentHash;
import dev.singer4j.state.RowIdentity;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/**
 * Keeps paging by position from skipping or repeating rows when the source changes meanwhile. A page is taken only once
 * the page before it has been read again and found the same. If it is not, the listing goes back to a row that it knows,
 * and leaves out those that it has sent. This relies on unchanged rows keeping their order.
 */
final class ShiftGuard {
    private static final int PAGES_REMEMBERED = 100;
    private static final int MAX_SETBACKS = 20;

    @SuppressWarnings("ArrayRecordComponent")
    private record Visit(PageReader.Place place, long[] rows, long[] contents) {}

    private final PageReader reader;
    private final RowIdentity identity;
    private final String offSwitch;
    private final Deque<Visit> visits = new ArrayDeque<>();

    /** Empty until a shift, so that a steady source is passed on as it is. */
    private final Set<Long> sent = new HashSet<>();

    private JsonNode reached = MissingNode.getInstance();
    private int furthest;
    private int setbacks;

    ShiftGuard(PageReader reader, RowIdentity identity, String offSwitch) {
        this.reader = reader;
        this.identity = identity;
        this.offSwitch = offSwitch;
    }

    /** The step that follows {@code before}: {@code next} if nothing has moved, or else an earlier page. */
    Optional<Listing.Step> check(Page before, Page next) {
        before.records().stream()
                .reduce((earlier, last) -> last)
                .filter(last -> !identity.precedes(last, reached))
                .ifPresent(last -> reached = last);
        long[] known = rows(before);
        visits.addLast(new Visit(
                PageReader.Place.of(before),
                known,
                before.records().stream().mapToLong(ContentHash::of).toArray()));
        if (visits.size() > PAGES_REMEMBERED) {
            visits.removeFirst();
        }
        return reread(PageReader.Place.of(before), before).flatMap(again -> {
            long[] now = rows(again);
            int difference = Arrays.mismatch(known, now);
            boolean grown = difference == known.length;
            if (difference < 0
                    || (grown && next.records().isEmpty() && new PageHints(next).total() <= next.recordsSoFar())) {
                if (next.number() > furthest) {
                    furthest = next.number();
                    setbacks = 0;
                }
                return Optional.of(withoutRepeats(unsent(next, next.records()), before, known));
            }
            return grown
                    ? Optional.of(unsent(again, again.records().subList(known.length, now.length)))
                    : goBack(again);
        });
    }

    private Optional<Listing.Step> goBack(Page changed) {
        if (!identity.keyed()) {
            throw changing(
                    changed,
                    "while its pages are read, which would skip or repeat rows; give the stream a key, or run again");
        }
        if (++setbacks > MAX_SETBACKS) {
            throw changing(
                    changed, "faster than its pages can be read; ask for a steady order, or page by a token or key");
        }
        if (setbacks == 1) {
            sent.clear();
        }
        visits.forEach(visit -> Arrays.stream(visit.rows()).forEach(sent::add));
        Optional<Page> page = Optional.of(changed);
        while (page.isPresent() && page.get().number() > 1 && !startsWithUnchangedRow(page.get())) {
            page = reread(placeBefore(page.get()), changed);
        }
        if (page.isPresent() && !startsWithUnchangedRow(page.get()) && visits.size() == PAGES_REMEMBERED) {
            throw tooFar(changed);
        }
        return page.map(found -> unsent(found, found.records()));
    }

    /** A row that has been edited may have moved too, and so says nothing of those before it. */
    private boolean startsWithUnchangedRow(Page page) {
        return page.records().stream()
                .limit(1)
                .mapToLong(ContentHash::of)
                .anyMatch(first -> visits.stream()
                        .flatMapToLong(visit -> Arrays.stream(visit.contents()))
                        .anyMatch(content -> content == first));
    }

    private boolean wasSent(JsonNode record) {
        return sent.contains(identity.of(record));
    }

    private PageReader.Place placeBefore(Page page) {
        return visits.stream()
                .map(Visit::place)
                .filter(place -> place.pagesBefore() == page.number() - 2)
                .reduce((earlier, later) -> later)
                .orElseThrow(() -> tooFar(page));
    }

    private Optional<Page> reread(PageReader.Place place, Page last) {
        return reader.read(place, last.records()).map(PageReader::unrepeated);
    }

    private Listing.Step unsent(Page page, List<JsonNode> records) {
        if (sent.isEmpty()) {
            return new Listing.Step(page, records);
        }
        // In a sorted stream, a row that has come in ahead of those sent is left to the next run, as with a token.
        return new Listing.Step(
                page,
                records.stream()
                        .dropWhile(record -> wasSent(record) || identity.precedes(record, reached))
                        .filter(record -> !wasSent(record))
                        .toList());
    }

    /** A shift that was undone before the second reading shows only as rows that come again. */
    private Listing.Step withoutRepeats(Listing.Step step, Page before, long[] known) {
        int overlap = step.fresh().isEmpty() || !identity.keyed()
                ? -1
                : Arrays.stream(known)
                        .boxed()
                        .toList()
                        .lastIndexOf(identity.of(step.fresh().get(0)));
        return overlap < 0
                ? step
                : new Listing.Step(
                        step.page(),
                        step.fresh().stream()
                                .dropWhile(before.records().subList(overlap, known.length)::contains)
                                .toList());
    }

    private long[] rows(Page page) {
        return page.records().stream().mapToLong(identity::of).toArray();
    }

    private ExternalException tooFar(Page page) {
        return changing(page, "by more than " + PAGES_REMEMBERED + " pages while it is read; run again");
    }

    private ExternalException changing(Page page, String how) {
        return new ExternalException("The list at " + page.request() + " changes " + how
                + " (if only the rows' content differs between requests, " + offSwitch + ").");
    }
}
