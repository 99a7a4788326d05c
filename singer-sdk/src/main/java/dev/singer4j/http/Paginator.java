package dev.singer4j.http;

import dev.singer4j.ExternalException;
import java.util.Map;
import java.util.Optional;
import okhttp3.HttpUrl;
import tools.jackson.databind.JsonNode;

/** Finds the request for the next page. It keeps no state, so one instance serves every partition. */
@FunctionalInterface
public interface Paginator {
    /** Empty after the last page. */
    Optional<Request> next(Page page);

    static Paginator singlePage() {
        return page -> Optional.empty();
    }

    /** Sends the token at a dotted path of each body as a query parameter of the next request. */
    static Paginator cursor(String tokenPath, String parameter) {
        return page ->
                page.response().text(tokenPath).map(token -> page.request().withQuery(parameter, token));
    }

    /** Follows the link at a dotted path of each body, as it is given. */
    static Paginator nextLink(String linkPath) {
        return page -> page.response().text(linkPath).map(link -> {
            HttpUrl url = HttpUrl.get(page.response().url()).resolve(link);
            if (url == null) {
                throw new ExternalException("The next link of " + page.request() + " is not an HTTP URL.");
            }
            return new Request(
                    url.toString(),
                    Map.of(),
                    page.request().headers(),
                    page.request().body());
        });
    }

    /** Asks for the records after those received, until a page is empty. A server may therefore cap the page size. */
    static Paginator offset(String parameter) {
        return page -> page.records().isEmpty()
                ? Optional.empty()
                : Optional.of(page.request().withQuery(parameter, page.recordsSoFar()));
    }

    /** Stops when the flag at a dotted path is false, and fails if it is true with no next page. */
    default Paginator withHasMore(String flagPath) {
        return page -> {
            JsonNode flag = page.response().at(flagPath);
            Optional<Request> next = flag.booleanValue(true) ? next(page) : Optional.empty();
            if (next.isEmpty() && flag.booleanValue(false)) {
                throw new ExternalException(
                        page.request() + " says '" + flagPath + "' but names no next page; check the paginator.");
            }
            return next;
        };
    }

    /** Fails if paging ends before the number of records at a dotted path has been read. */
    default Paginator withTotal(String totalPath) {
        return page -> {
            Optional<Request> next = next(page);
            long total = page.response().at(totalPath).asLong(0);
            if (next.isEmpty() && page.recordsSoFar() < total) {
                throw new ExternalException(page.request() + " ended after " + page.recordsSoFar() + " of " + total
                        + " records; check the paginator.");
            }
            return next;
        };
    }
}
