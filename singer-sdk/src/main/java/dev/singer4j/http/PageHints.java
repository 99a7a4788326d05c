package dev.singer4j.http;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;

/** What an answer says about further pages, judged by the names and shapes that APIs use. */
final class PageHints {
    private final Page page;
    private final List<Hint> hints;

    PageHints(Page page) {
        this.page = page;
        hints = Envelope.of(page.response(), page.records());
    }

    /** A link that is surely to the next page. */
    Optional<String> link() {
        return hints.stream()
                .filter(hint -> hint.scope() != Hint.Scope.FAR && hint.namesNextPage())
                .map(hint -> hint.value().stringValue(""))
                .filter(text -> text.matches("(https?://|[/?]).*[?/].*|\\?.*"))
                .findFirst();
    }

    /** The flag that says that there is more, as errors quote it. */
    Optional<String> moreFlag() {
        return quote(Hint::saysMore);
    }

    boolean saysDone() {
        return hints.stream().anyMatch(Hint::saysDone);
    }

    /** Whether the answer has a place for the next page, and leaves it empty. */
    boolean namesNoNextPage() {
        return hints.stream().anyMatch(Hint::namesNoNextPage);
    }

    /** Whether a numbered page says that it is the last. Some APIs answer 404 to the one after it. */
    boolean isLastNumber() {
        return saysDone()
                || (moreFlag().isEmpty()
                        && hints.stream()
                                .filter(hint -> hint.scope() != Hint.Scope.FAR)
                                .anyMatch(hint -> (hint.name().equals("next")
                                                && hint.value().isNull())
                                        || (hint.name().equals("total_pages") && hint.pages() == page.number())));
    }

    /** The number of records that the page claims for the whole listing, or -1. */
    long total() {
        // A total beside a currency is an amount, and one beside a filtered count is that of the whole table.
        long filtered = largest(hint ->
                hint.name().matches("(records|total)_filtered|filtered_(count|total)") ? Hint.count(hint.value()) : -1);
        boolean money = hints.stream()
                .anyMatch(hint -> hint.scope() != Hint.Scope.FAR && hint.name().matches("currency(_code)?"));
        return filtered >= 0
                ? filtered
                : largest(hint ->
                        money && hint.name().equals("total") && hint.scope() != Hint.Scope.PAGING ? -1 : hint.total());
    }

    /** The number of pages that it claims, or -1. */
    long pages() {
        return largest(Hint::pages);
    }

    /** Whether it states a page size, and has just so many records. */
    boolean isFull() {
        return hints.stream()
                .anyMatch(hint -> hint.scope() == Hint.Scope.PAGING
                        && Hint.isPageSize(hint.name())
                        && Hint.count(hint.value()) == page.records().size());
    }

    /** A sign of a further page other than a total, as errors quote it. */
    Optional<String> signOfMore() {
        Optional<String> sign = moreFlag().or(() -> quote(Hint::countsRowsLeft));
        // Many APIs name a next page even on an empty last one.
        if (sign.isPresent() || saysDone() || page.records().isEmpty()) {
            return sign;
        }
        // On a later page, a bare token may only repeat the request's own.
        boolean first = page.number() == 1 && !namesNoNextPage();
        return hints.stream()
                .filter(hint -> (hint.namesNextPage() && !isOffsetOfTheEnd(hint))
                        || (first && (isNewToken(hint) || isLinkToALaterPage(hint))))
                .map(hint -> hint.place() + " is set")
                .findFirst();
    }

    private boolean isOffsetOfTheEnd(Hint hint) {
        return hint.name().matches(".*(offset|start|skip|index).*")
                && total() > page.records().size()
                && Hint.count(hint.value()) >= total();
    }

    private boolean isNewToken(Hint hint) {
        return hint.isBareToken()
                && page.request().query().values().stream()
                        .noneMatch(sent -> sent.contains(hint.value().stringValue("")));
    }

    private boolean isLinkToALaterPage(Hint hint) {
        return hint.value().stringValue("").contains("?")
                && hint.mayLeadOn()
                && Links.leadsOn(page.response(), hint.value().stringValue());
    }

    private Optional<String> quote(Predicate<Hint> sign) {
        return hints.stream()
                .filter(sign)
                .map(hint -> hint.place() + " is " + hint.value().asString())
                .findFirst();
    }

    private long largest(ToLongFunction<Hint> count) {
        return hints.stream().mapToLong(count).max().orElse(-1);
    }
}
