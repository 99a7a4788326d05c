package dev.singer4j.simulation.files;

import dev.singer4j.simulation.model.Action;
import dev.singer4j.simulation.model.Dice;
import dev.singer4j.simulation.model.Events;
import dev.singer4j.simulation.model.Month;
import dev.singer4j.simulation.model.Row;
import dev.singer4j.simulation.model.Stream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.regex.Pattern;

/** A folder that gets a numbered file on most days, and what the senders of such files get wrong. */
final class Exports implements Sender {
    private final Entity entity;
    private final Stream stream;
    private final Month month;
    private final Dice dice;
    private final Housekeeping housekeeping;
    private int lastPlace;

    Exports(Stream stream, Month month) throws IOException {
        this.stream = stream;
        this.month = month;
        dice = month.dice();
        entity = new Entity(stream, month);
        entity.settings.put("path", stream.name());
        if (!stream.incremental()) {
            entity.settings.put("on_rewrite", "replace");
        }
        housekeeping = new Housekeeping(entity, month);
        fill(nextFile(), dice.between(12, 25));
        fill(nextFile(), dice.between(3, 9));
    }

    @Override
    public Entity entity() {
        return entity;
    }

    private DataFile fileAt(int place) {
        return entity.newFile(place, "part-" + place + "." + entity.format.extension());
    }

    /** Places are left between the files, for those that come late. */
    private DataFile nextFile() {
        lastPlace += 10;
        return fileAt(lastPlace);
    }

    private void fill(DataFile file, int rows) throws IOException {
        entity.addRows(file, rows);
        file.save();
    }

    @Override
    public void send(int rows) throws IOException {
        // A file with a total is written anew to grow, which a run that is reading it would see as a rewrite.
        boolean grows =
                dice.oneIn(3) && !entity.newest().copied && !entity.newest().hasTotal && !month.isTroubled(stream);
        fill(grows ? entity.newest() : nextFile(), rows);
    }

    @Override
    public void offer(Events events) {
        for (DataFile file : entity.files.values()) {
            events.add("old file grows", stream, !file.copied, () -> fill(file, 3));
            boolean replaced = stream.keyed() || !stream.incremental();
            events.add("file corrected", stream, replaced && !file.copied, () -> correct(file));
            events.add(
                    "keyless file corrected",
                    stream,
                    !replaced && !file.copied && entity.isLoaded(file),
                    () -> correctKeyless(file));
        }
        events.add(
                "late file",
                stream,
                !entity.files.containsKey(lastPlace - 5) && entity.files.size() > 1,
                () -> fill(fileAt(lastPlace - 5), 6));
        events.add("columns changed", stream, true, entity::changeColumns);
        events.add("totals row", stream, entity.format.isForPeople(), () -> {
            DataFile file = nextFile();
            file.hasTotal = true;
            fill(file, dice.between(2, 8));
        });
        events.add("half-written upload", stream, true, () -> Uploads.interrupt(entity, nextFile(), month));
        events.add("unfinished job", stream, true, this::leaveUnfinishedParts);
        events.add("bad row", stream, true, this::sendBadRow);
        housekeeping.offer(events, this::nextFile);
    }

    @Override
    public void offerDuringRun(Events events) {}

    /** A sender's tool may keep the file's time. */
    private void correct(DataFile file) throws IOException {
        int index = dice.between(0, file.lines.size() - 1);
        DataFile.Line corrected =
                entity.newLine(file, file.lines.get(index).values().get(Row.ID));
        file.lines.set(index, corrected);
        month.note(file.name() + " is sent again, with row " + corrected.identity() + " at revision "
                + corrected.values().get(Row.REVISION));
        if (stream.seesDeletes() && file.lines.size() > 4) {
            month.note("and without row "
                    + file.lines.remove(file.lines.size() - 1).identity());
        }
        FileTime modified = Files.getLastModifiedTime(file.path);
        file.grownOn = month.day();
        file.save();
        if (dice.oneIn(3)) {
            Files.setLastModifiedTime(file.path, modified);
        }
    }

    /** Nothing says which of the stored rows were corrected. The user puts the old file back, or loads the stream afresh. */
    private void correctKeyless(DataFile file) throws IOException {
        List<DataFile.Line> original = List.copyOf(file.lines);
        correct(file);
        month.mayFail(stream, "on_rewrite", () -> {
            if (dice.oneIn(2)) {
                month.note("the user puts the old " + file.name() + " back");
                file.lines.clear();
                file.lines.addAll(original);
                file.save();
            } else {
                month.note("the user drops the table " + stream.name());
                month.user().dropTables(stream);
            }
        });
    }

    /** Rows under the names that Spark and careful uploaders use for work in progress. */
    private void leaveUnfinishedParts() throws IOException {
        String name = dice.oneOf("_temporary/0/part-0000.", ".incoming.") + entity.format.extension();
        DataFile part = new DataFile(entity.folder.resolve(name), entity.format, entity.newest().columns);
        part.lines.add(entity.newLine(part, 900_001));
        part.lines.add(entity.newLine(part, 900_002));
        month.note(name + " appears");
        part.save();
    }

    /** The sender mends the file, or the user has bad rows skipped. */
    private void sendBadRow() throws Exception {
        DataFile file = nextFile();
        file.hasBadLine = true;
        fill(file, 6);
        Action skipping = () -> {
            month.note("bad rows are skipped");
            entity.settings.put("on_bad_row", "skip");
            month.user().awaitNotice(stream);
            month.user().tolerateNotices();
        };
        if (entity.settings.containsKey("on_bad_row")) {
            skipping.perform();
        } else {
            month.mayFail(
                    stream,
                    Pattern.quote(file.name()),
                    dice.oneIn(2)
                            ? skipping
                            : () -> {
                                month.note(file.name() + " is mended");
                                file.hasBadLine = false;
                                file.save();
                            });
        }
    }
}
