package dev.singer4j.http;

import dev.singer4j.ExternalException;
import dev.singer4j.schema.Names;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** What a body says about further pages, under the names that APIs commonly use. */
final class PageHints {
    private static final Pattern ENVELOPE = Pattern.compile(
            "_?(meta|metadata|response_metadata|paging|pagination|page_info|page|pages|links|cursors?|next|next_page|info)");
    private static final Pattern MORE =
            Pattern.compile("has_(more|next)(_page|_pages|_results|_items)?|more(_records|_results)?");
    private static final Pattern NEXT = Pattern.compile(
            "(odata_)?next(_page|_records)?(_url|_link|_href|_uri|_token|_cursor|_offset)?|next_.*_(href|url|link|uri|after)");
    private static final Pattern TOTAL =
            Pattern.compile("total(_count|_results|_records|_items|_entries|_elements|_size)?");
    private static final Pattern TOTAL_PAGES = Pattern.compile("total_pages|page_count|last_page");

    /** {@code name} is the last step in snake case, after {@code next_} if it stands in an object of that name. */
    private record Hint(String path, String name, JsonNode value) {}

    private PageHints() {}

    @SuppressWarnings("ReferenceEquality")
    private static Stream<Hint> of(Page page) {
        // A body that is itself the one record has no envelope.
        return page.records().size() == 1
                        && page.records().get(0) == page.response().body()
                ? Stream.empty()
                : in(page.response().body(), "", "");
    }

    private static Stream<Hint> in(JsonNode envelope, String path, String prefix) {
        return envelope.propertyStream().limit(100).flatMap(field -> {
            String name = Names.snakeCase(field.getKey());
            if (field.getValue().isObject() && ENVELOPE.matcher(name).matches()) {
                return in(field.getValue(), path + field.getKey() + ".", name.startsWith("next") ? "next_page_" : "");
            }
            return Stream.of(new Hint(path + field.getKey(), prefix + name, field.getValue()));
        });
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

    static Optional<String> saysMore(Page page) {
        return of(page).filter(hint ->
                        MORE.matcher(hint.name()).matches() && hint.value().asBoolean(false))
                .map(hint -> "'" + hint.path() + "' is true")
                .findFirst();
    }

    /** Fails if the page at which a listing ends says that there is more. */
    static void checkLast(Page page) {
        Optional<String> sign = saysMore(page);
        boolean saysDone = of(page).anyMatch(hint -> MORE.matcher(hint.name()).matches()
                && !hint.value().isNull()
                && !hint.value().asBoolean(true));
        // Many APIs name a next page even on an empty last one.
        if (!saysDone && !page.records().isEmpty()) {
            sign = sign.or(() -> nextTokens(page)
                            .map(hint -> "'" + hint.path() + "' is set")
                            .findFirst())
                    .or(() -> Links.inHeader(page.response(), "next").map(link -> "its Link header has one"))
                    .or(() -> page.response()
                            .header("X-Next-Page")
                            .filter(next -> !next.isBlank())
                            .map(next -> "its X-Next-Page header has one"));
        }
        sign.or(() -> of(page).filter(hint -> TOTAL.matcher(hint.name()).matches()
                                && hint.value().isIntegralNumber()
                                && hint.value().asLong(0) > page.recordsSoFar())
                        .map(hint -> "only " + page.recordsSoFar() + " of " + hint.value()
                                + " records have been read, as '" + hint.path() + "' shows")
                        .findFirst())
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
