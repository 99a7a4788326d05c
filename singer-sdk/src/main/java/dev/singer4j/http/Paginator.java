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
        return Links.namesPosition(before, next);
    }

    /** Asks for nothing after the first page. */
    static Paginator singlePage() {
        return page -> Optional.empty();
    }

    /** Follows a {@code Link} header, or a next link in one of the usual places. */
    static Paginator detected() {
        return Links.DETECTED;
    }

    /** Follows the link at a path of each body, as it is given. */
    static Paginator nextLink(String linkPath) {
        return page -> Links.inBody(page, linkPath).map(link -> Links.follow(page, link));
    }

    /** Follows the link with this relation, usually {@code next}, in each {@code Link} header. */
    static Paginator linkHeader(String relation) {
        return page -> Links.inHeader(page.response(), relation).map(link -> Links.follow(page, link));
    }

    /** Sends the token at a path of each body as a query parameter of the next request. */
    static Paginator cursor(String tokenPath, String parameter) {
        return cursor(tokenPath, Parameter.query(parameter));
    }

    /** Sends the token at a path of each body with the next request, until there is none. A token of 0 or -1 is none. */
    static Paginator cursor(String tokenPath, Parameter parameter) {
        return page -> nextByToken(page, page.response().at(tokenPath), parameter);
    }

    /** Sends the token in a header of each answer with the next request. */
    static Paginator headerCursor(String header, Parameter parameter) {
        return page -> page.response()
                .header(header)
                .filter(token -> !token.isBlank() && !token.equals("null"))
                .flatMap(token -> nextByToken(page, StringNode.valueOf(token), parameter));
    }

    private static Optional<Request> nextByToken(Page page, JsonNode token, Parameter parameter) {
        boolean zero = token.isValueNode() && token.asString().equals("0");
        return Hint.isToken(token) || (zero && new PageHints(page).moreFlag().isPresent())
                ? Optional.of(parameter.set(page.request(), token))
                : Optional.empty();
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

    /** Asks for the records after those received, until a page is empty. A server may cap the page size, or hide rows in a page. */
    static Paginator offset(Parameter parameter, long first) {
        return new CountingPaginator(parameter, first, false);
    }

    /** Asks for one page after another, until one is empty. */
    static Paginator pageNumber(Parameter parameter, long first) {
        return new CountingPaginator(parameter, first, true);
    }

    /** Ends the listing at a page that meets the condition. */
    default Paginator until(Predicate<Page> isLast) {
        return Paging.of(this).until(isLast);
    }

    /** Stops when the flag at a path is false. Fails if it is true or absent, and there is no next page. */
    default Paginator withHasMore(String flagPath) {
        return Paging.of(this).withHasMore(flagPath);
    }

    /** Fails if paging ends before the number of records at a path has been read. */
    default Paginator withTotal(String totalPath) {
        return Paging.of(this).withTotal(totalPath);
    }
}
