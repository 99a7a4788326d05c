package dev.singer4j.http;

import dev.singer4j.ExternalException;
import dev.singer4j.protocol.Json;
import java.util.Optional;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.StringNode;

/** Finds the request for the next page. It keeps no state, so one instance serves every partition. */
@FunctionalInterface
public interface Paginator {
    /** Empty after the last page. */
    Optional<Request> next(Page page);

    /** Adds what the first request needs. */
    default Request first(Request request) {
        return request;
    }

    /** Whether the next request asks for a place in the list, as an offset or a page number does, rather than for what follows a row. */
    default boolean isPosition(Request before, Request next) {
        return PageHints.namesPosition(before, next);
    }

    /** Asks for nothing after the first page. */
    static Paginator singlePage() {
        return page -> Optional.empty();
    }

    /** Follows a {@code Link} header, or a next link in one of the usual places. */
    static Paginator detected() {
        return page ->
                linkHeader("next").next(page).or(() -> PageHints.link(page).map(link -> Links.follow(page, link)));
    }

    /** Follows the link at a path of each body, as it is given. */
    static Paginator nextLink(String linkPath) {
        return page -> page.response().token(linkPath).map(link -> Links.follow(page, link.asString()));
    }

    /** Follows the link with this relation, usually {@code next}, in each {@code Link} header. */
    static Paginator linkHeader(String relation) {
        return page -> Links.inHeader(page.response(), relation).map(link -> Links.follow(page, link));
    }

    /** Sends the token at a path of each body as a query parameter of the next request. */
    static Paginator cursor(String tokenPath, String parameter) {
        return cursor(tokenPath, Parameter.query(parameter));
    }

    /** Sends the token at a path of each body with the next request, until there is none. */
    static Paginator cursor(String tokenPath, Parameter parameter) {
        return page -> page.response().token(tokenPath).map(token -> parameter.set(page.request(), token));
    }

    /** Sends the token in a header of each answer with the next request. */
    static Paginator headerCursor(String header, Parameter parameter) {
        return page -> page.response()
                .header(header)
                .filter(token -> !token.isBlank())
                .map(token -> parameter.set(page.request(), StringNode.valueOf(token)));
    }

    /** Sends a field of each page's last record with the next request, until a page is empty. */
    static Paginator lastKey(String fieldPath, Parameter parameter) {
        JsonPath field = new JsonPath(fieldPath);
        return page -> page.records().stream().reduce((earlier, last) -> last).map(last -> {
            if (Json.isAbsent(field.in(last))) {
                throw new ExternalException(
                        "The last record of " + page.request() + " has no '" + field + "'; check the paginator.");
            }
            return parameter.set(page.request(), field.in(last));
        });
    }

    /** Asks for the records after those received, until a page is empty. A server may therefore cap the page size. */
    static Paginator offset(Parameter parameter, long first) {
        return new CountingPaginator(parameter, first, false);
    }

    /** Asks for one page after another, until one is empty. */
    static Paginator pageNumber(Parameter parameter, long first) {
        return new CountingPaginator(parameter, first, true);
    }

    /** Ends the listing at a page that meets the condition. */
    default Paginator until(Predicate<Page> isLast) {
        return then(page -> isLast.test(page) ? Optional.empty() : next(page));
    }

    /** Stops when the flag at a path is false, and fails if it is true with no next page. */
    default Paginator withHasMore(String flagPath) {
        return then(page -> {
            JsonNode flag = page.response().at(flagPath);
            Optional<Request> next = flag.asBoolean(true) || flag.isNull() ? next(page) : Optional.empty();
            if (next.isEmpty() && flag.asBoolean(false)) {
                throw PageHints.unfinished(page, "'" + flagPath + "' is true");
            }
            return next;
        });
    }

    /** Fails if paging ends before the number of records at a path has been read. */
    default Paginator withTotal(String totalPath) {
        return then(page -> {
            Optional<Request> next = next(page);
            long total = page.response().at(totalPath).asLong(0);
            if (next.isEmpty() && page.recordsSoFar() < total) {
                throw PageHints.unfinished(
                        page, "only " + page.recordsSoFar() + " of " + total + " records have been read");
            }
            return next;
        });
    }

    private Paginator then(Paginator rest) {
        return new Paginator() {
            @Override
            public Request first(Request request) {
                return Paginator.this.first(request);
            }

            @Override
            public Optional<Request> next(Page page) {
                return rest.next(page);
            }

            @Override
            public boolean isPosition(Request before, Request next) {
                return Paginator.this.isPosition(before, next);
            }
        };
    }
}
