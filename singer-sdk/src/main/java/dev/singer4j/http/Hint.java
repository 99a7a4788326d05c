package dev.singer4j.http;

import dev.singer4j.schema.Temporals;
import java.util.Optional;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/**
 * A field outside a page's records, or a header, and what its name and value say about paging.
 *
 * @param place how errors name it
 * @param name in snake case, after {@code next_} if it stands in an object of that name
 */
record Hint(String place, String name, JsonNode value, Scope scope) {
    /** The further a field is from the records, the plainer its name must be to count. */
    enum Scope {
        /** In an object that is about something else. */
        FAR,
        /** Beside an id, so perhaps a field of the thing that owns the list. */
        OWNER,
        /** Beside the records, in an envelope such as {@code meta}, or in a header. */
        NEAR,
        /** In an object that is about paging. */
        PAGING
    }

    private static final String ROWS =
            "(results?|items?|records?|rows?|entries|objects?|elements?|documents?|hits|matches)";
    private static final String TOKEN =
            "(page|url|uri|link|href|token|cursor|offset|start|marker|after|batch|continuation|scroll|skip|chunk|range)";

    private static final Pattern MORE = Pattern.compile("((has|have|is|are|there|any|can|load|fetch|get)_?)*"
            + "(more|(?<=.)next|next(?=_))(_(" + ROWS + "|pages?|data|available|exists?|in_collection|to_[a-z]+))*");
    private static final Pattern MAYBE_MORE =
            Pattern.compile("(.*_)?(more|has_next|has_additional|has_remaining|has_further)(_.*)?"
                    + "|next|continue|(is_|" + ROWS + "_)?truncated|exceeded_transfer_limit");
    private static final Pattern LAST =
            Pattern.compile("(is_)?(last|final)(_(page|batch|chunk))?|(is_)?end_of_[a-z]+|is_end|eof|no_more(_.*)?");
    private static final Pattern DONE = Pattern.compile("(is_)?(done|complete|completed|finished)");

    private static final Pattern NEXT = Pattern.compile("(.*_)?next_?(.*_)?" + TOKEN + "(_.*)?");
    private static final Pattern MAYBE_NEXT = Pattern.compile("(odata_)?next(_(" + ROWS
            + "|set|key|index|position|from|since|(max_|min_|since_)?id))*|continue|last_evaluated_key");
    private static final Pattern POSITION = Pattern.compile("offset|after|(.*_)?(cursor|continuation|marker|scroll"
            + "|bookmark|locator|(page|paging|pagination|resume|resumption)_(token|key|state|from)|(search|starting)_after)"
            + "(_(token|id|key|mark))?");
    /** These lead back, or to the changes after this listing. */
    private static final Pattern ELSEWHERE = Pattern.compile(
            "(.*_)?(prev|previous|before|first|self|current|this|back|newer|sync|delta|poll|refresh|reset|(?<!next_)start(?=_cursor))(_.*)?");

    private static final Pattern TOTAL =
            Pattern.compile("count|total(_count|_results|_records|_items|_entries|_elements|_size)?");
    private static final Pattern MAYBE_TOTAL = Pattern.compile("(total|num|nb|number)_?(number_|num_)?(of_)?(" + ROWS
            + "|count|found|matched|available)(_count)?|(" + ROWS + "|odata)_(count|total)");
    private static final Pattern PAGES = Pattern.compile("total_pages|page_count|last_page");
    private static final Pattern MAYBE_PAGES = Pattern.compile(
            "(total_?)?((num|nb|number)_(of_)?)?pages|(total_)?pages?_(count|total)|(total|max)_pages?");
    private static final Pattern REMAINING =
            Pattern.compile("remaining_(" + ROWS + "|pages|count)|(" + ROWS + "|pages)_(remaining|left)");
    private static final Pattern PAGE_SIZE =
            Pattern.compile("_?(limit|page_?(size|limit|len)|(.*_)?per_?page|max_(results|records|items)|top|take)");

    /** A boolean, also as APIs spell one in a text or a number. */
    static Optional<Boolean> truth(JsonNode value) {
        if (value.isBoolean() || value.isIntegralNumber()) {
            return Optional.of(value.asBoolean());
        }
        String text = value.stringValue("");
        return text.matches("(?i)true|yes|1|false|no|0")
                ? Optional.of(text.matches("(?i)true|yes|1"))
                : Optional.empty();
    }

    /** A count, also in quotes, or -1. */
    static long count(JsonNode value) {
        return value.isIntegralNumber() || value.stringValue("").matches("\\d{1,18}") ? value.asLong(-1) : -1;
    }

    /** Whether a token leads anywhere. APIs also end with 0 or -1. */
    static boolean isToken(JsonNode value) {
        return value.isContainer()
                ? value.valueStream().anyMatch(Hint::isToken)
                : (value.isNumber() || value.isString()) && !value.asString().matches("|0|-1");
    }

    static boolean isPageSize(String name) {
        return PAGE_SIZE.matcher(name).matches();
    }

    boolean saysMore() {
        return isFlag(true)
                || (isNear(MAYBE_MORE) && !is(LAST) && !is(ELSEWHERE) && value.booleanValue(false))
                || ((isNear(LAST) || (isBeyondOwner() && is(DONE))) && !value.booleanValue(true));
    }

    boolean saysDone() {
        return scope != Scope.FAR && (isFlag(false) || (is(LAST) && value.booleanValue(false)));
    }

    /** A {@code next_page} of 2 is no flag, but a {@code has_more} of 1 is. */
    private boolean isFlag(boolean expected) {
        return is(MORE)
                && (value.isBoolean() || !name.startsWith("next"))
                && truth(value).equals(Optional.of(expected));
    }

    private boolean isNamedNext() {
        return (is(NEXT) || isNear(MAYBE_NEXT) || (scope == Scope.PAGING && name.startsWith("next")))
                && !is(ELSEWHERE)
                && !name.contains("has_next");
    }

    /** Whether it is a link, token or number for a further page. Some APIs go round to page 1 after the last. */
    boolean namesNextPage() {
        return isNamedNext()
                && isToken(value)
                && !(count(value) == 1 && name.matches("next(_page.*)?"))
                && (isBeyondOwner() || Temporals.instant(value.stringValue("")) == null);
    }

    boolean namesNoNextPage() {
        return scope != Scope.FAR && isNamedNext() && !isToken(value);
    }

    /** Whether it is a token that does not say which page it is for. */
    boolean isBareToken() {
        return (isNear(POSITION) || name.contains("continuation") || (scope == Scope.PAGING && name.equals("token")))
                && !is(ELSEWHERE)
                && (value.isContainer()
                        ? isToken(value)
                        : !value.stringValue("").matches("[-+:\\d]*"));
    }

    boolean mayLeadOn() {
        return !is(ELSEWHERE) && !name.contains("last");
    }

    /** The number of records in the whole listing, or -1. */
    long total() {
        boolean named = (isNear(TOTAL) && (value.isNumber() || isBeyondOwner()))
                || (isBeyondOwner() && is(MAYBE_TOTAL))
                || (scope == Scope.PAGING && name.matches("total_[a-z]+s") && !name.matches(".*(pages|ms|seconds)"));
        return named ? count(value) : -1;
    }

    /** The number of pages, or -1. */
    long pages() {
        return isNear(PAGES) || (isBeyondOwner() && is(MAYBE_PAGES)) ? count(value) : -1;
    }

    boolean countsRowsLeft() {
        return isBeyondOwner() && count(value) > 0 && is(REMAINING);
    }

    private boolean isBeyondOwner() {
        return scope.compareTo(Scope.OWNER) > 0;
    }

    private boolean isNear(Pattern names) {
        return scope != Scope.FAR && is(names);
    }

    private boolean is(Pattern names) {
        return names.matcher(name).matches();
    }
}
