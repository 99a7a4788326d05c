package dev.singer4j.rest;

import dev.singer4j.config.Config;
import dev.singer4j.config.Setting;
import dev.singer4j.http.CountingPaginator;
import dev.singer4j.http.Endpoint;
import dev.singer4j.http.JsonPath;
import dev.singer4j.http.Page;
import dev.singer4j.http.Paginator;
import dev.singer4j.http.Parameter;
import dev.singer4j.http.Request;
import dev.singer4j.protocol.Json;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.IntNode;
import tools.jackson.databind.node.ObjectNode;

/** The settings under {@code paginator}. */
final class PaginatorSettings {
    private enum Type {
        AUTO,
        SINGLE_PAGE,
        JSON_LINK,
        HEADER_LINK,
        CURSOR,
        HEADER_CURSOR,
        OFFSET,
        PAGE_NUMBER,
        LAST_KEY
    }

    private static final Setting<Type> TYPE = Setting.choice(
                    "type",
                    "How pages follow each other. It may stand in place of the object.",
                    Type.class,
                    Map.of("json_response", Type.JSON_LINK))
            .required();
    private static final Setting<String> NEXT_URL =
            path("next_url_path", "For `json_link`.").withDefault("next");
    private static final Setting<String> RELATION =
            Setting.text("links_next_key", "For `header_link`.").withDefault("next");
    private static final Setting<String> CURSOR_PATH =
            path("cursor_path", "For `cursor`, the token in the body; for `last_key`, the field of the last record.");
    private static final Setting<String> CURSOR_KEY =
            Setting.text("cursor_key", "For `header_cursor`, the header.").withDefault("next");
    private static final Setting<String> PARAM = Setting.text(
                    "cursor_param",
                    "The query parameter that takes the position: by default `cursor`, `offset` or `page`.")
            .alsoNamed("offset_param", "page_param");
    private static final Setting<String> BODY_PATH = Setting.text(
                    "cursor_body_path", "A dotted path into the POST body, in its place.")
            .alsoNamed("offset_body_path", "page_body_path");
    private static final Setting<Integer> LIMIT = number("limit", "For `offset`, the page size to ask for.");
    private static final Setting<String> LIMIT_PARAM =
            Setting.text("limit_param", "Its query parameter.").withDefault("limit");
    private static final Setting<String> LIMIT_BODY_PATH =
            Setting.text("limit_body_path", "A dotted path into the POST body, in its place.");
    private static final Setting<Integer> BASE_PAGE =
            number("base_page", "The number of the API's first page.").withDefault(0);
    private static final Setting<Integer> FIRST =
            number("offset", "The offset or page to start at.").alsoNamed("page");
    private static final Setting<Integer> MAXIMUM =
            number("maximum_offset", "Stop before this offset or page.").alsoNamed("maximum_page");
    private static final Setting<String> TOTAL =
            path("total_path", "The number of records or, for `page_number`, of pages.");
    private static final Setting<String> HAS_MORE =
            path("has_more_path", "A flag that says whether there is a next page.");
    private static final Setting<Boolean> STOP_WHEN_EMPTY = Setting.flag(
            "stop_after_empty_page",
            "With true, end at an empty page even if it has a token. With false, look past an empty offset or page.");
    private static final Setting<Boolean> CHECKED = Setting.flag(
                    "check_last_page",
                    "Fail if the last page says that there is more. A `total_path` of null turns this off too.")
            .withDefault(true);

    static final Setting<Boolean> STEADY = Setting.flag(
                    "steady",
                    "No row comes, goes or moves during a run, so pages at an offset or number need not be read twice.")
            .withDefault(false);
    static final Setting<Config> PAGINATOR = Setting.group(
                    "paginator",
                    "The paging.",
                    List.of(
                            TYPE,
                            NEXT_URL,
                            RELATION,
                            CURSOR_PATH,
                            CURSOR_KEY,
                            PARAM,
                            BODY_PATH,
                            LIMIT,
                            LIMIT_PARAM,
                            LIMIT_BODY_PATH,
                            BASE_PAGE,
                            FIRST,
                            MAXIMUM,
                            TOTAL,
                            HAS_MORE,
                            STOP_WHEN_EMPTY,
                            CHECKED,
                            STEADY))
            .expanding(PaginatorSettings::spelledOut);

    private PaginatorSettings() {}

    private static JsonNode spelledOut(JsonNode value) {
        if (value.isString()) {
            return Json.object().set("type", value);
        }
        return value instanceof ObjectNode object && object.path(TOTAL.key()).isNull() && !object.has(CHECKED.key())
                ? object.deepCopy().put(CHECKED.key(), false)
                : value;
    }

    static Setting<String> path(String key, String description) {
        return Setting.text(key, description).map(text -> new JsonPath(text).toString());
    }

    private static Setting<Integer> number(String key, String description) {
        return Setting.integer(key, description, 0, Integer.MAX_VALUE);
    }

    /** Whether the listing leaves out rows on purpose. */
    static boolean isPartial(Config paging) {
        return paging.find(MAXIMUM).isPresent() || paging.find(FIRST).orElse(0) > basePage(paging);
    }

    /** Someone who starts at page 1 most likely has an API that does. */
    private static int basePage(Config paging) {
        return paging.get(TYPE) != Type.PAGE_NUMBER
                ? 0
                : paging.given(BASE_PAGE).orElse(Math.min(1, paging.find(FIRST).orElse(0)));
    }

    /** Adds the page size, if there is one. */
    static Request sized(Request request, Config paging) {
        return paging.find(LIMIT)
                .map(limit -> paging.find(LIMIT_BODY_PATH)
                        .map(Parameter::body)
                        .orElse(Parameter.query(paging.get(LIMIT_PARAM)))
                        .set(request, IntNode.valueOf(limit)))
                .orElse(request);
    }

    static Endpoint apply(Endpoint endpoint, Config paging) {
        Paginator paginator = basic(paging);
        // An empty page at an offset may lie inside one that was short.
        if (paging.find(STOP_WHEN_EMPTY).orElse(false) && paging.get(TYPE) != Type.OFFSET) {
            paginator = paginator.until(page -> page.records().isEmpty());
        }
        if (!isPartial(paging)) {
            paginator = paging.find(HAS_MORE).map(paginator::withHasMore).orElse(paginator);
            paginator = paging.find(TOTAL)
                    .filter(path -> paging.get(TYPE) != Type.PAGE_NUMBER)
                    .map(paginator::withTotal)
                    .orElse(paginator);
        } else if (paging.find(HAS_MORE).isPresent()) {
            paginator = paginator.until(
                    page -> !page.response().at(paging.get(HAS_MORE)).asBoolean(true));
        }
        boolean checked = paging.get(CHECKED) && !isPartial(paging) && paging.get(TYPE) != Type.SINGLE_PAGE;
        Endpoint paged = (checked ? endpoint : endpoint.unchecked()).paginatedBy(paginator);
        return paging.get(STEADY) ? paged.steady() : paged;
    }

    private static Parameter position(Config paging, String usualName) {
        return paging.find(BODY_PATH)
                .map(Parameter::body)
                .orElse(Parameter.query(paging.find(PARAM).orElse(usualName)));
    }

    private static Paginator basic(Config paging) {
        return switch (paging.get(TYPE)) {
            case AUTO -> Paginator.detected();
            case SINGLE_PAGE -> Paginator.singlePage();
            case JSON_LINK -> Paginator.nextLink(paging.get(NEXT_URL));
            case HEADER_LINK -> Paginator.linkHeader(paging.get(RELATION));
            case CURSOR ->
                Paginator.cursor(paging.find(CURSOR_PATH).orElse("cursors.next"), position(paging, "cursor"));
            case HEADER_CURSOR -> Paginator.headerCursor(paging.get(CURSOR_KEY), position(paging, "cursor"));
            case LAST_KEY -> Paginator.lastKey(paging.get(CURSOR_PATH), position(paging, "cursor"));
            case OFFSET -> {
                long first = paging.find(FIRST).orElse(0);
                yield counting(paging, "offset", first)
                        .until(page -> isLast(page, first + page.recordsSoFar(), 0, paging));
            }
            case PAGE_NUMBER -> {
                long first = paging.find(FIRST).orElse(paging.get(BASE_PAGE));
                yield counting(paging, "page", first)
                        .until(page -> isLast(page, first + page.number(), basePage(paging), paging));
            }
        };
    }

    private static Paginator counting(Config paging, String usualName, long first) {
        boolean byPage = paging.get(TYPE) == Type.PAGE_NUMBER;
        return new CountingPaginator(
                position(paging, usualName),
                first,
                byPage,
                paging.find(LIMIT).orElse(0),
                paging.find(MAXIMUM).map(Integer::longValue).orElse(Long.MAX_VALUE),
                paging.find(TOTAL).filter(path -> byPage),
                !paging.find(STOP_WHEN_EMPTY).orElse(true));
    }

    /** Whether the paginator writes to the body, which only a POST has. */
    static boolean needsBody(Config paging) {
        return paging.find(BODY_PATH).isPresent()
                || paging.find(LIMIT_BODY_PATH).isPresent();
    }

    /** A total under the usual name is believed only if it is met exactly, since it may count something else. */
    private static boolean isLast(Page page, long next, int base, Config paging) {
        long total = page.response().at(paging.find(TOTAL).orElse("total")).asLong(-1);
        boolean reached = paging.find(TOTAL).isPresent()
                ? total >= 0 && next - base >= total
                : paging.get(CHECKED)
                        && next - base == total
                        && !mayCountOnePage(total, page, paging)
                        && !page.response()
                                .body()
                                .equals(page.records().stream().findFirst().orElse(null));
        return reached && !page.repeated();
    }

    private static boolean mayCountOnePage(long total, Page page, Config paging) {
        return total == page.records().size()
                && (paging.get(TYPE) == Type.PAGE_NUMBER
                        ? total > 1
                        : total == paging.find(LIMIT).orElse(-1));
    }
}
