package dev.singer4j.simulation.api;

import dev.singer4j.simulation.model.JsonText;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;

/** How a listing is cut into pages: the tap's settings, and the server's side. */
enum Paging {
    OFFSET,
    OFFSET_WITH_TOTAL,
    PAGE_NUMBER,
    TOKEN,
    NEXT_LINK,
    LINK_HEADER;

    /** Whether pages are found by counting rows, and so shift when the rows change. */
    boolean counts() {
        return this == OFFSET || this == OFFSET_WITH_TOTAL || this == PAGE_NUMBER;
    }

    Map<String, Object> settings(int limit) {
        return switch (this) {
            case OFFSET -> Map.of("type", "offset", "limit", limit);
            case OFFSET_WITH_TOTAL -> Map.of("type", "offset", "limit", limit, "total_path", "total");
            case PAGE_NUMBER -> Map.of("type", "page_number", "base_page", 1);
            case TOKEN ->
                Map.of(
                        "type",
                        "cursor",
                        "cursor_path",
                        "next_cursor",
                        "cursor_param",
                        "after",
                        "has_more_path",
                        "has_more");
            case NEXT_LINK -> Map.of("type", "json_link", "next_url_path", "paging.next");
            case LINK_HEADER -> Map.of("type", "header_link");
        };
    }

    /**
     * One page.
     *
     * @param listing the rows by a text that sorts them and serves as a token. An empty one is hidden after the page is cut.
     */
    Answer page(NavigableMap<String, Optional<Object>> listing, int size, WebServer.Request request) {
        Map<String, String> query = request.query();
        int skipped = Integer.parseInt(query.getOrDefault("offset", "0"))
                + (Integer.parseInt(query.getOrDefault("page", "1")) - 1) * size;
        List<String> tokens = listing.tailMap(query.getOrDefault("after", ""), false).keySet().stream()
                .skip(skipped)
                .limit(size)
                .toList();
        String last = tokens.isEmpty() ? null : tokens.get(tokens.size() - 1);
        boolean more = last != null && listing.higherKey(last) != null;

        Map<String, Object> body = new LinkedHashMap<>();
        body.put(
                "data",
                tokens.stream().flatMap(token -> listing.get(token).stream()).toList());
        Map<String, String> headers = new HashMap<>();
        switch (this) {
            case OFFSET, PAGE_NUMBER -> {}
            case OFFSET_WITH_TOTAL -> body.put("total", listing.size());
            case TOKEN -> {
                body.put("has_more", more);
                body.put("next_cursor", more ? last : null);
            }
            case NEXT_LINK -> body.put("paging", more ? Map.of("next", request.linkWith("after", last)) : Map.of());
            case LINK_HEADER -> {
                if (more) {
                    headers.put("Link", "<" + request.linkWith("after", last) + ">; rel=\"next\"");
                }
            }
        }
        return new Answer(200, headers, JsonText.of(body));
    }
}
