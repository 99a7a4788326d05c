package dev.singer4j.simulation.api;

import dev.singer4j.simulation.model.Cause;
import dev.singer4j.simulation.model.Dice;
import dev.singer4j.simulation.model.Events;
import dev.singer4j.simulation.model.JsonText;
import dev.singer4j.simulation.model.Month;
import dev.singer4j.simulation.model.Snapshot;
import dev.singer4j.simulation.model.Source;
import dev.singer4j.simulation.model.Stream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** An API of three resources for tap-rest, served from a live model. */
public final class ApiSource implements Source {
    private final Month month;
    private final Dice dice;
    private final Map<Stream, Resource> resources = new LinkedHashMap<>();
    private final WebServer server;
    private String validToken = "token-of-day-0";
    private String configuredToken = validToken;
    private int quota = Integer.MAX_VALUE;

    public ApiSource(Month month) throws IOException {
        this.month = month;
        dice = month.dice();
        ApiClock clock = new ApiClock(dice);
        month.note("the API has " + clock);
        for (Stream stream : List.of(
                Stream.draw(dice, "customers", !dice.oneIn(5), false),
                Stream.draw(dice, "orders", true, true),
                Stream.draw(dice, "tickets", dice.oneIn(2), true))) {
            resources.put(stream, new Resource(stream, month, clock));
        }
        server = new WebServer(
                request -> {
                    month.beforeAnswer();
                    return answer(request);
                },
                clock::date);
    }

    private synchronized Answer answer(WebServer.Request request) {
        if (!request.authorization().equals("Bearer " + validToken)) {
            return new Answer(401, "{\"message\": \"Bad credentials\"}");
        }
        if (quota-- <= 0) {
            return new Answer(429, Map.of("Retry-After", "86400"), "{\"message\": \"The daily quota is used up\"}");
        }
        if (request.path().equals("/" + Resource.PARENT)) {
            return new Answer(
                    200,
                    JsonText.of(IntStream.rangeClosed(1, Resource.PARENTS)
                            .mapToObj(id -> Map.of("id", id))
                            .toList()));
        }
        return resources.values().stream()
                .filter(resource -> request.path().endsWith("/" + resource.stream.name()))
                .findFirst()
                .map(resource -> resource.answer(request))
                .orElse(new Answer(404, "{}"));
    }

    @Override
    public String tap() {
        return "tap-rest";
    }

    /** Few tries, since a run waits between them. */
    @Override
    public synchronized Map<String, Object> config() {
        // A child's listings are its whole table only if its parent's listing is.
        List<Object> entries =
                new ArrayList<>(List.of(Map.of("name", Resource.PARENT, "selected", false, "snapshot", true)));
        resources.values().forEach(resource -> entries.add(resource.settings()));
        return Map.of(
                "client",
                Map.of("base_url", server.url(), "auth", Map.of("token", configuredToken), "max_attempts", 3),
                "resources",
                entries);
    }

    @Override
    public List<Stream> streams() {
        return List.copyOf(resources.keySet());
    }

    @Override
    public synchronized Optional<Snapshot> read(Stream stream) {
        return Optional.of(resources.get(stream).records.read());
    }

    @Override
    public boolean reportsRequests() {
        return true;
    }

    @Override
    public void offerEvents(Events events) {
        resources.values().forEach(resource -> new OddAnswers(resource, month).offer(events));
        events.addRare("quota", streams(), true, () -> {
            quota = dice.between(2, 20);
            month.note("it allows " + quota + " requests");
            month.mayFail(new Cause(streams(), "\\b429\\b|quota"), 1, () -> quota = Integer.MAX_VALUE);
        });
        events.addRare("token expires", streams(), dice.oneIn(2), () -> {
            validToken = "token-of-day-" + month.day();
            month.mayFail(new Cause(streams(), "\\b401\\b"), 1, () -> configuredToken = validToken);
        });
    }

    @Override
    public void offerEventsDuringRun(Events events) {
        events.add("edits while paging", this::editWhilePaging);
    }

    /** In the order of ids, the first record is behind the tap and the last is ahead of it. */
    private synchronized void editWhilePaging() {
        for (Resource resource : resources.values()) {
            if (!month.rests(resource.stream)) {
                List<Integer> ids = resource.records.visibleIds();
                resource.records.edit(ids.get(0), 0);
                resource.records.edit(ids.get(ids.size() - 1), 0);
                live(resource.stream, false);
                if (!resource.stream.keyed() && resource.paging.counts()) {
                    // Without a key, nothing shows where the shifted pages go on.
                    month.mayFailToday(resource.stream, "key");
                }
            }
        }
    }

    @Override
    public synchronized void live(Stream stream, boolean busy) {
        Records records = resources.get(stream).records;
        for (int edits = dice.between(1, 7); edits > 0; edits--) {
            records.edit(dice.pick(records.visibleIds()), 0);
        }
        if (dice.oneIn(2)) {
            records.delete(dice.pick(records.visibleIds()));
        }
        records.insert(dice.between(1, 3) + (busy ? 15 : 0));
    }

    @Override
    public void close() throws IOException {
        server.close();
    }
}
