package dev.singer4j.orders.shop;

import dev.singer4j.ConfigException;
import dev.singer4j.config.Config;
import dev.singer4j.protocol.Json;
import dev.singer4j.schema.ContentHash;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** A shop's history. The same settings give the same data, and one more day changes only what happened that day. */
final class Simulation {
    private static final LocalDate FIRST_DAY = LocalDate.of(2026, 3, 1);
    private static final int MAX_EVENTS = 20_000_000;
    private static final int CUSTOMERS = 60;
    private static final int FIRST_DRIFT_DAY = 2;
    private static final List<String> CITIES =
            List.of("Austin", "Berlin", "Lagos", "Pune", "São Paulo", "Seoul", "Zürich");
    private static final List<String> TIERS = List.of("basic", "silver", "gold");

    private enum Purpose {
        ORDER_EDITS,
        ORDER,
        ORDER_VERSION,
        CUSTOMER,
        CUSTOMER_CHANGES
    }

    private final int seed;
    private final int days;
    private final int ordersPerDay;
    private final int editsPerDay;
    private final int deletesPerDay;
    private final boolean drift;

    Simulation(Config config) {
        seed = config.get(Shop.SEED);
        days = config.get(Shop.DAYS);
        ordersPerDay = config.get(Shop.ORDERS_PER_DAY);
        editsPerDay = config.get(Shop.EDITS_PER_DAY);
        deletesPerDay = config.get(Shop.DELETES_PER_DAY);
        drift = config.get(Shop.DRIFT);
        if ((long) days * Math.max(ordersPerDay, editsPerDay) > MAX_EVENTS) {
            throw new ConfigException("The shop holds at most " + MAX_EVENTS
                    + " orders and as many edits; lower days, orders_per_day or edits_per_day.");
        }
    }

    private SplittableRandom random(Purpose purpose, long subject) {
        return new SplittableRandom(
                ContentHash.combine(ContentHash.combine(seed, ContentHash.of(purpose.name())), subject));
    }

    Listing orders() {
        // The day of each order's last change is in the high half, so sorting gives the API's order.
        long[] orders = new long[days * ordersPerDay];
        Arrays.setAll(orders, index -> (long) (index / ordersPerDay) << 32 | index);
        for (int day = 1; day < days && ordersPerDay > 0; day++) {
            long changedOn = (long) day << 32;
            int earlier = day * ordersPerDay;
            random(Purpose.ORDER_EDITS, day)
                    .ints(0, earlier)
                    .distinct()
                    .limit(Math.min(editsPerDay, earlier))
                    .forEach(index -> orders[index] = changedOn | index);
        }
        Arrays.sort(orders);
        return new Listing(orders.length, i -> order((int) orders[i] + 1, (int) (orders[i] >> 32)));
    }

    private JsonNode order(int id, int day) {
        SplittableRandom version = random(Purpose.ORDER_VERSION, (long) day << 32 | id);
        int customer = 1 + random(Purpose.ORDER, id).nextInt(CUSTOMERS);
        int cents = 500 + version.nextInt(9500);
        ObjectNode order = Json.object()
                .put("order_id", id)
                .put("updated_at", FIRST_DAY.plusDays(day).toString())
                .put("amount_cents", cents);
        order.putObject("customer").put("id", "C" + customer).set("address", address(customer));
        ArrayNode items = order.putArray("items");
        for (int left = 1 + version.nextInt(3); left > 0; left--) {
            items.addObject().put("product_id", "P" + (1 + version.nextInt(9))).put("qty", 1 + version.nextInt(3));
        }
        if (drift && day >= FIRST_DRIFT_DAY) {
            order.put("channel", version.nextBoolean() ? "app" : "web");
            if (id % 5 == 0) {
                order.put("amount_cents", BigDecimal.valueOf(cents, 2).toPlainString());
            }
        }
        return order;
    }

    private JsonNode address(int customer) {
        return Json.object()
                .put("city", CITIES.get(random(Purpose.CUSTOMER, customer).nextInt(CITIES.size())));
    }

    /** Each day after the first, some customers leave and one changes tier. */
    Listing customers() {
        List<Integer> ids =
                IntStream.rangeClosed(1, CUSTOMERS).boxed().collect(Collectors.toCollection(ArrayList::new));
        int[] tierChanges = new int[CUSTOMERS + 1];
        for (int day = 1; day < days; day++) {
            SplittableRandom changes = random(Purpose.CUSTOMER_CHANGES, day);
            for (int deleted = 0; deleted < deletesPerDay && !ids.isEmpty(); deleted++) {
                ids.remove(changes.nextInt(ids.size()));
            }
            if (editsPerDay > 0 && !ids.isEmpty()) {
                tierChanges[ids.get(changes.nextInt(ids.size()))]++;
            }
        }
        return Listing.of(ids.stream()
                .<JsonNode>map(id -> Json.object()
                        .put("id", "C" + id)
                        .put("name", "Customer " + id)
                        .put("tier", TIERS.get((id + tierChanges[id]) % TIERS.size()))
                        .set("address", address(id)))
                .toList());
    }
}
