package dev.singer4j.http;

import java.net.HttpURLConnection;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** Fetches the pages of one listing. */
final class PageReader {
    /** A page's request, and how many pages and records lie before it. */
    record Place(Request request, int pagesBefore, long recordsBefore) {
        static Place of(Page page) {
            return new Place(
                    page.request(),
                    page.number() - 1,
                    page.recordsSoFar() - page.records().size());
        }

        static Place after(Page page, Request request) {
            return new Place(request, page.number(), page.recordsSoFar());
        }

        Page holding(Response answer, List<JsonNode> records, boolean repeated) {
            return new Page(request, answer, records, pagesBefore + 1, recordsBefore + records.size(), repeated);
        }
    }

    private final RestClient client;
    private final Endpoint endpoint;
    private final Gaps gaps;
    private final RecordFinder finder;
    private final Outcome.Wanted wanted;
    private String quotaAdvice = "";

    PageReader(RestClient client, Endpoint endpoint, Gaps gaps) {
        this.client = client;
        this.endpoint = endpoint;
        this.gaps = gaps;
        finder = new RecordFinder(endpoint, gaps.definition().identity().keys());
        wanted = endpoint.records
                        .filter(path -> path.isRoot()
                                || path.toString().matches("(?i)(\\$\\.)?(errors?|exceptions?|faults?)\\b.*"))
                        .isPresent()
                ? Outcome.Wanted.RECORDS
                : Outcome.Wanted.ENVELOPE;
    }

    /** From now on, an error about a quota says how to halve the requests. */
    void readsPagesTwice() {
        quotaAdvice = ", or halve the requests if no row comes, goes or moves during a run: " + endpoint.steadyAdvice;
    }

    /** Empty if the answer stands in the place of a page. {@code previous} holds the records that were read last. */
    Optional<Page> read(Place place, List<JsonNode> previous) {
        Request request = place.request();
        boolean midway = place.recordsBefore() > 0 || !previous.isEmpty();
        Response answer = client.fetch(request, wanted, quotaAdvice).orElse(null);
        if (answer != null && answer.status() == HttpURLConnection.HTTP_NOT_MODIFIED && !midway) {
            gaps.unchanged();
            return Optional.empty();
        }
        if (answer == null || isNoPage(answer)) {
            gaps.passOver(request, midway);
            return Optional.empty();
        }
        boolean accepted = client.hasRuleFor(answer);
        if (accepted
                && Outcome.of(answer, wanted) == Outcome.UNFINISHED
                && answer.status() != HttpURLConnection.HTTP_ACCEPTED) {
            gaps.passOver(request, true);
        }
        List<JsonNode> records = finder.records(place, answer, accepted);
        endpoint.innerLists.check(request, records);
        return Optional.of(place.holding(answer, records, !records.isEmpty() && records.equals(previous)));
    }

    /** A rule can accept the records that come with an error, but cannot make an error into an empty list. Only "not found" is one. */
    private boolean isNoPage(Response answer) {
        if (!client.hasRuleFor(answer)
                || Outcome.of(answer, wanted) == Outcome.GOOD
                || answer.status() == HttpURLConnection.HTTP_NOT_FOUND
                || answer.status() == HttpURLConnection.HTTP_GONE) {
            return false;
        }
        JsonNode found = finder.find(answer.body());
        return answer.status() == HttpURLConnection.HTTP_OK ? !found.isContainer() : found.isEmpty();
    }

    /** Reads a page that may lie past the end, where a server may well refuse. It is no part of the listing. */
    Optional<Page> peek(Place place) {
        return client.with(new ResponseRule(
                        answer -> Outcome.of(answer, wanted) == Outcome.ERROR, ResponseRule.Action.IGNORE))
                .fetch(place.request(), wanted, quotaAdvice)
                .map(answer -> place.holding(answer, RecordFinder.asRecords(finder.find(answer.body())), false));
    }

    /** Whether the page lacks even an empty list. */
    boolean isBlank(Page page) {
        return page.records().isEmpty() && !finder.find(page.response().body()).isContainer();
    }

    /** Whether neither a null, nor the status, nor a rule says that a blank page means no records. */
    boolean isSilent(Page page) {
        return finder.find(page.response().body()).isMissingNode()
                && !Paging.isNoContent(page)
                && !client.hasRuleFor(page.response());
    }

    static Page unrepeated(Page page) {
        return Place.of(page).holding(page.response(), page.records(), false);
    }
}
