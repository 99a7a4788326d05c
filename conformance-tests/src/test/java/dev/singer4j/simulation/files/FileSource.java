package dev.singer4j.simulation.files;

import dev.singer4j.simulation.model.Dice;
import dev.singer4j.simulation.model.Events;
import dev.singer4j.simulation.model.Month;
import dev.singer4j.simulation.model.Snapshot;
import dev.singer4j.simulation.model.Source;
import dev.singer4j.simulation.model.Stream;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Three folders for tap-csv: exports with a key, exports without, and a log. */
public final class FileSource implements Source {
    private final Month month;
    private final Map<Stream, Sender> senders = new LinkedHashMap<>();

    public FileSource(Month month) throws IOException {
        this.month = month;
        Dice dice = month.dice();
        Stream.Method method =
                dice.oneOf(Stream.Method.MERGE, Stream.Method.MERGE, Stream.Method.SCD2, Stream.Method.REPLACE);
        List.of(
                        new Exports(new Stream("orders", true, true, method), month),
                        new Exports(Stream.draw(dice, "payments", false, !dice.oneIn(4)), month),
                        new RotatedLog("visits", month))
                .forEach(sender -> senders.put(sender.entity().stream, sender));
    }

    @Override
    public String tap() {
        return "tap-csv";
    }

    @Override
    public Map<String, Object> config() {
        return Map.of(
                "files",
                senders.values().stream()
                        .map(sender -> sender.entity().settings)
                        .toList());
    }

    @Override
    public List<Stream> streams() {
        return List.copyOf(senders.keySet());
    }

    @Override
    public Optional<Snapshot> read(Stream stream) {
        return Optional.of(senders.get(stream).entity().read());
    }

    @Override
    public boolean reportsRequests() {
        return false;
    }

    @Override
    public void offerEvents(Events events) {
        for (Sender sender : senders.values()) {
            sender.entity().startDay();
            sender.offer(events);
        }
    }

    @Override
    public void offerEventsDuringRun(Events events) {
        events.add("files grow during the run", () -> {
            for (Stream stream : streams()) {
                if (!month.rests(stream)) {
                    live(stream, false);
                }
            }
        });
        senders.values().forEach(sender -> sender.offerDuringRun(events));
    }

    @Override
    public void live(Stream stream, boolean busy) throws IOException {
        senders.get(stream)
                .send(busy ? month.dice().between(100, 500) : month.dice().between(2, 8));
    }

    @Override
    public void close() {}
}
