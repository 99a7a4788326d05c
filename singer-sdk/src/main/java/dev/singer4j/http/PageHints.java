package dev.singer4j.http;

import dev.singer4j.ExternalException;
import dev.singer4j.internal.Percent;
import dev.singer4j.schema.Names;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.StringNode;

/** What a body says about further pages, under the names that APIs commonly use. */
final class PageHints {
    private static final Pattern ENVELOPE = Pattern.compile(
            "_?(meta|metadata|response_metadata|paging|pagination|page_info|page|pages|links|cursors?|next|next_page|info)");
    private static final Pattern MORE =
            Pattern.compile("has_(more|next)(_page|_pages|_results|_items)?|more(_records|_results)?");
    private static final Pattern NEXT = Pattern.compile(
            "(odata_)?next(_page|_records)?(_url|_link|_href|_uri|_token|_cursor|_offset)?|next_.*_(href|url|link|uri|after)");
    private static final Pattern TOTAL =
            Pattern.compile("count|total(_count|_results|_records|_items|_entries|_elements|_size)?");
    /** On a later page these may only repeat the request's own position. */
    private static final Pattern POSITION = Pattern.compile("cursor|offset|after|continuation(_token)?|page_token");

    private static final Pattern TOTAL_PAGES = Pattern.compile("total_pages|page_count|last_page");

    private static final Pattern COUNTING_PARAMETER = Pattern.compile(
            "(?i)[$_]?(page[_.\\[]?(number|num|no|index|offset)?]?|paged|offset|skip|start_?(at|index)?)=\\d{1,9}");
    private static final Pattern TOKEN_PARAMETER =
            Pattern.compile("(?i)[^=]*(cursor|token|after|scroll|session)[^=]*=.+");

    /** {@code name} is the last step in snake case, after {@code next_} if it stands in an object of that name. */
    private record Hint(String path, String name, JsonNode value) {}

    private PageHints() {}

    private static Stream<Hint> of(Page page) {
        return page.response().body().isArray()
                ? Stream.empty()
                : in(page, page.response().body(), "", "");
    }

    /** Looks into the usual envelopes and the objects around a list, but never into an object that is itself the record. */
    @SuppressWarnings("ReferenceEquality")
    private static Stream<Hint> in(Page page, JsonNode envelope, String path, String prefix) {
        if (page.records().size() == 1 && page.records().get(0) == envelope) {
            return Stream.empty();
        }
        return envelope.propertyStream().limit(100).flatMap(field -> {
            String name = Names.snakeCase(field.getKey());
            if (field.getValue().isObject()
                    && (ENVELOPE.matcher(name).matches() || holdsRecords(page, field.getValue()))) {
                return in(
                        page,
                        field.getValue(),
                        path + field.getKey() + ".",
                        name.startsWith("next") ? "next_page_" : "");
            }
            return Stream.of(new Hint(path + field.getKey(), prefix + name, field.getValue()));
        });
    }

    /** The records are the elements of a list, or as in GraphQL lie one level inside them. */
    @SuppressWarnings("ReferenceEquality")
    private static boolean holdsRecords(Page page, JsonNode object) {
        return object.valueStream()
                .anyMatch(value -> value.isObject()
                        ? holdsRecords(page, value)
                        : value.isArray()
                                && (page.records().isEmpty()
                                        ? value.isEmpty()
                                        : Stream.concat(
                                                        Stream.of(value.path(0)),
                                                        value.path(0).valueStream())
                                                .anyMatch(first ->
                                                        first == page.records().get(0))));
    }

    private static Stream<Hint> nextTokens(Page page) {
        return of(page).filter(hint -> NEXT.matcher(hint.name()).matches()
                && (!hint.value().stringValue("").isEmpty() || hint.value().asLong(0) > 1));
    }

    static Optional<String> link(Page page) {
        return nextTokens(page)
                .map(hint -> hint.value().asString())
                .filter(text -> text.matches("(https?://|[/?]).*[?/].*|\\?.*"))
                .findFirst();
    }

    /** Whether a link or token is an offset or a page number after all. */
    static boolean namesPosition(Request before, Request next) {
        Set<String> changed = parameters(next);
        changed.removeAll(parameters(before));
        return changed.stream().anyMatch(COUNTING_PARAMETER.asMatchPredicate())
                && changed.stream().noneMatch(TOKEN_PARAMETER.asMatchPredicate());
    }

    /** Each as {@code name=value}. */
    private static Set<String> parameters(Request request) {
        return Stream.concat(
                        Pattern.compile("[?&]")
                                .splitAsStream(request.path())
                                .skip(1)
                                .map(Percent::decode),
                        request.query().entrySet().stream()
                                .map(entry -> entry.getKey() + "=" + String.join(",", entry.getValue())))
                .collect(Collectors.toCollection(HashSet::new));
    }

    static Optional<String> saysMore(Page page) {
        return of(page).filter(hint ->
                        MORE.matcher(hint.name()).matches() && hint.value().asBoolean(false))
                .map(hint -> "'" + hint.path() + "' is true")
                .findFirst();
    }

    private static boolean saysDone(Page page) {
        return of(page).anyMatch(hint -> MORE.matcher(hint.name()).matches()
                && !hint.value().isNull()
                && !hint.value().asBoolean(true));
    }

    /** Whether a numbered page says that it is the last. Some APIs answer 404 to the one after it. */
    static boolean isLastNumber(Page page) {
        return saysDone(page)
                || (saysMore(page).isEmpty()
                        && of(page).anyMatch(hint ->
                                (hint.name().equals("next") && hint.value().isNull())
                                        || (hint.name().equals("total_pages")
                                                && hint.value().asLong(0) == page.number())));
    }

    /** The number of records that the page claims for the whole listing, or 0. */
    static long total(Page page) {
        return LongStream.concat(
                        of(page).filter(hint -> TOTAL.matcher(hint.name()).matches()
                                        && hint.value().isIntegralNumber())
                                .mapToLong(hint -> hint.value().asLong(0)),
                        page.response().header("X-Total-Count").stream()
                                .mapToLong(text -> StringNode.valueOf(text).asLong(0)))
                .max()
                .orElse(0);
    }

    /** Fails if the page at which a listing ends says that there is more. */
    static void checkLast(Page page) {
        Optional<String> sign = saysMore(page);
        // Many APIs name a next page even on an empty last one.
        if (!saysDone(page) && !page.records().isEmpty()) {
            sign = sign.or(() -> nextTokens(page)
                            .map(hint -> "'" + hint.path() + "' is set")
                            .findFirst())
                    .or(() -> of(page).filter(hint -> page.number() == 1
                                    && POSITION.matcher(hint.name()).matches()
                                    && !hint.value().stringValue("").matches("\\d*"))
                            .map(hint -> "'" + hint.path() + "' is set")
                            .findFirst())
                    .or(() -> Links.inHeader(page.response(), "next").map(link -> "its Link header has one"))
                    .or(() -> page.response()
                            .header("X-Next-Page")
                            .filter(next -> !next.isBlank())
                            .map(next -> "its X-Next-Page header has one"));
        }
        sign.or(() -> Optional.of(total(page))
                        .filter(total -> total > page.recordsSoFar())
                        .map(total -> "only " + page.recordsSoFar() + " of " + total + " records have been read"))
                .or(() -> of(page).filter(
                                hint -> TOTAL_PAGES.matcher(hint.name()).matches()
                                        && hint.value().isIntegralNumber()
                                        && hint.value().asLong(0) > page.number())
                        .map(hint -> "'" + hint.path() + "' is " + hint.value())
                        .findFirst())
                .ifPresent(evidence -> {
                    throw unfinished(page, evidence);
                });
    }

    static ExternalException unfinished(Page page, String evidence) {
        return new ExternalException("The paginator finds no next page after " + page.request() + ", but " + evidence
                + "; check the paginator.");
    }
}
