package dev.singer4j.simulation.api;

import dev.singer4j.simulation.model.Dice;
import dev.singer4j.simulation.model.JsonText;
import dev.singer4j.simulation.model.Month;
import dev.singer4j.simulation.model.Row;
import dev.singer4j.simulation.model.Stream;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/** One listing of the API, and its entry in the tap's settings. */
final class Resource {
    /** Replaces a right answer. */
    interface Oddity {
        Oddity NONE = (ordinal, request, right) -> right;

        /** The ordinal counts the resource's requests of the day, from 1. */
        Answer answer(int ordinal, WebServer.Request request, Answer right);
    }

    private enum Order {
        ID,
        ASC,
        DESC
    }

    static final String PARENT = "regions";
    static final int PARENTS = 2;

    final Stream stream;
    final Records records;
    final Paging paging;
    final int pageSize;

    /** Whether it is listed for each region. */
    final boolean isChild;

    /** Whether the server sends fewer rows than the tap asks for. */
    final boolean capsPages;

    /** Until it starts, all rows come in one page and the settings name no paginator. */
    boolean pages;

    boolean paginatorIsSet;
    Oddity oddity = Oddity.NONE;

    private final Month month;
    private final ApiClock clock;
    private final Order order;
    private int requests;
    private int requestDay;

    Resource(Stream stream, Month month, ApiClock clock) {
        this.stream = stream;
        this.month = month;
        this.clock = clock;
        Dice dice = month.dice();
        paging = dice.oneIn(5) ? Paging.TOKEN : dice.oneOf(Paging.values());
        order = stream.incremental() ? dice.oneOf(Order.ID, Order.ID, Order.ASC, Order.DESC) : Order.ID;
        pageSize = dice.between(3, 6);
        isChild = dice.oneIn(4);
        capsPages = paging.counts() && dice.oneIn(4);
        pages = !dice.oneIn(6);
        paginatorIsSet = pages;
        records = new Records(stream.name(), month, clock);
        month.note("the resource %s%s, in %s order, with %s pages of %d%s%s"
                .formatted(
                        stream,
                        isChild ? " of each region" : "",
                        order,
                        paging,
                        pageSize,
                        capsPages ? " at most" : "",
                        pages ? "" : " once it pages"));
    }

    Map<String, Object> settings() {
        Map<String, Object> endpoint = new TreeMap<>();
        endpoint.put("path", (isChild ? PARENT + "/{resources." + PARENT + ".id}/" : "") + stream.name());
        endpoint.put("data_selector", "data");
        if (paginatorIsSet) {
            endpoint.put("paginator", paging.settings(capsPages ? 50 : pageSize));
        }
        Map<String, Object> resource = new TreeMap<>(Map.of("name", stream.name(), "endpoint", endpoint));
        if (stream.keyed()) {
            resource.put("primary_key", Row.ID);
        }
        if (stream.incremental()) {
            Map<String, Object> incremental =
                    new TreeMap<>(Map.of("cursor_path", "updated_at", "start_param", "since"));
            if (order != Order.ID) {
                incremental.put("row_order", order.name().toLowerCase(Locale.ROOT));
            }
            endpoint.put("incremental", incremental);
        } else {
            resource.put("snapshot", true);
            endpoint.put("response_actions", List.of(Map.of("status_code", 304, "action", "accept")));
        }
        return resource;
    }

    Answer answer(WebServer.Request request) {
        requests = requestDay == month.day() ? requests + 1 : 1;
        requestDay = month.day();
        long since;
        try {
            since = request.query().containsKey("since")
                    ? clock.read(request.query().get("since"))
                    : 0;
        } catch (DateTimeException | NumberFormatException e) {
            return new Answer(
                    400,
                    JsonText.of(Map.of(
                            "error", "since is misspelled: " + request.query().get("since"))));
        }
        NavigableMap<String, Optional<Object>> listing = new TreeMap<>();
        for (Records.Entry entry : records.entries.values()) {
            if (entry.updated() >= since
                    && (!isChild || request.path().contains("/" + (entry.id() % PARENTS + 1) + "/"))) {
                listing.put(
                        tokenOf(entry),
                        records.hidden.contains(entry.id()) ? Optional.empty() : Optional.of(Records.json(entry)));
            }
        }
        return oddity.answer(requests, request, paging.page(listing, pages ? pageSize : listing.size() + 1, request));
    }

    Instant date() {
        return clock.date();
    }

    private String tokenOf(Records.Entry entry) {
        long place = switch (order) {
            case ID -> 0;
            case ASC -> entry.updated();
            case DESC -> 9_999_999_999_999L - entry.updated();
        };
        return "t%013d-%05d".formatted(place, entry.id());
    }
}
