package dev.singer4j.simulation.files;

import dev.singer4j.simulation.model.Events;
import dev.singer4j.simulation.model.Month;
import dev.singer4j.simulation.model.Stream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.zip.GZIPOutputStream;

/** A keyless log that grows, and is rotated in one of logrotate's styles. */
final class RotatedLog implements Sender {
    private static final int KEPT = 4;

    private final Entity entity;
    private final Month month;
    private final String liveName;
    private final boolean dated;
    private final boolean copyTruncate;
    private final boolean compress;
    private int rotations;

    RotatedLog(String name, Month month) throws IOException {
        this.month = month;
        entity = new Entity(new Stream(name, false, true, Stream.Method.APPEND), month);
        liveName = "app." + entity.format.extension();
        dated = month.dice().oneIn(2);
        copyTruncate = month.dice().oneIn(3);
        compress = month.dice().oneIn(3);
        month.note(
                "they are rotated with dateext " + dated + ", copytruncate " + copyTruncate + ", compress " + compress);
        entity.settings.put("path", name + "/" + liveName + "*");
        entity.settings.put("format", entity.format.extension());
        entity.newFile(rotations, liveName);
        send(month.dice().between(10, 30));
    }

    @Override
    public Entity entity() {
        return entity;
    }

    @Override
    public void send(int rows) throws IOException {
        entity.addRows(entity.newest(), rows);
        entity.newest().save();
    }

    @Override
    public void offer(Events events) {
        Stream stream = entity.stream;
        events.add("log rotated", stream, true, this::rotate);
        events.add("log grown and rotated", stream, true, () -> {
            send(4);
            rotate();
        });
        events.add("log line half written", stream, true, () -> Uploads.interrupt(entity, entity.newest(), month));
        events.add("log line repeated", stream, true, () -> {
            DataFile live = entity.newest();
            entity.addRows(live, 1);
            live.lines.add(entity.twinOf(live.lines.get(live.lines.size() - 1)));
            live.save();
        });
    }

    @Override
    public void offerDuringRun(Events events) {
        events.add("log rotated during the run", entity.stream, true, () -> {
            rotate();
            send(3);
            month.mayFailToday(entity.stream, Pattern.quote(liveName));
        });
    }

    private void rotate() throws IOException {
        month.note(liveName + " is rotated");
        rotations++;
        if (entity.files.size() > KEPT) {
            Files.delete(entity.files.pollFirstEntry().getValue().path);
        }
        DataFile live = entity.newest();
        for (Map.Entry<Integer, DataFile> older :
                entity.files.headMap(rotations - 1).entrySet()) {
            older.getValue().rename(rotatedPath(older.getKey(), compress));
        }
        Path rotated = rotatedPath(rotations - 1, false);
        if (copyTruncate) {
            live.path = Files.copy(live.path, rotated);
        } else {
            live.rename(rotated);
        }
        entity.newFile(rotations, liveName).save();
        if (compress) {
            live.path = gzip(rotated, rotatedPath(rotations - 1, true));
        }
    }

    private Path rotatedPath(int place, boolean gzipped) {
        return entity.folder.resolve(
                liveName + (dated ? "-" + (20260301 + place) : "." + (rotations - place)) + (gzipped ? ".gz" : ""));
    }

    /** As gzip does, it keeps the time. */
    private static Path gzip(Path from, Path to) throws IOException {
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(to))) {
            Files.copy(from, out);
        }
        Files.setLastModifiedTime(to, Files.getLastModifiedTime(from));
        Files.delete(from);
        return to;
    }
}
