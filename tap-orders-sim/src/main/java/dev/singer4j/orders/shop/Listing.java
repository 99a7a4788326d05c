package dev.singer4j.orders.shop;

import static java.util.Objects.requireNonNull;

import dev.singer4j.ConfigException;
import dev.singer4j.ExternalException;
import dev.singer4j.protocol.Json;
import dev.singer4j.schema.Temporals;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.JsonNode;

/** A resource's records in the order that the API serves them. Orders rise by {@code updated_at}. */
record Listing(int size, IntFunction<JsonNode> records) {
    static Listing of(List<JsonNode> records) {
        return new Listing(records.size(), records::get);
    }

    /** Reads a JSON Lines file of orders. */
    static Listing read(Path file) {
        List<JsonNode> orders = new ArrayList<>();
        try (JsonParser parser = Json.parser(Files.newInputStream(file))) {
            while (parser.nextToken() != null) {
                int line = parser.currentLocation().getLineNr();
                orders.add(Json.read(parser));
                if (updatedAt(orders.get(orders.size() - 1)) == null) {
                    throw new ConfigException("Line " + line + " of the orders_file " + file
                            + " must be one order, with an ISO date in 'updated_at'.");
                }
            }
        } catch (JacksonException e) {
            throw new ConfigException(
                    "The orders_file " + file + " " + Json.describe(e)
                            + (e.getLocation() == null
                                    ? "."
                                    : " at line " + e.getLocation().getLineNr() + "."),
                    e);
        } catch (IOException e) {
            throw ExternalException.of("read the orders_file " + file, e);
        }
        orders.sort(Comparator.comparing(order -> requireNonNull(updatedAt(order))));
        return of(orders);
    }

    private static @Nullable Instant updatedAt(JsonNode order) {
        return Temporals.instant(order.path("updated_at").stringValue(""));
    }

    /** The index of the first order updated at or after a time. */
    int firstSince(Instant since) {
        int low = 0;
        for (int high = size; low < high; ) {
            int middle = (low + high) >>> 1;
            if (requireNonNull(updatedAt(records.apply(middle))).isBefore(since)) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }
}
