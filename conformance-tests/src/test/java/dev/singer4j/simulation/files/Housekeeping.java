package dev.singer4j.simulation.files;

import dev.singer4j.simulation.model.Events;
import dev.singer4j.simulation.model.Month;
import dev.singer4j.simulation.model.Stream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;

/** What people and scripts do to a folder of files: copy, rename, move and remove. None of it brings a new row. */
final class Housekeeping {
    private static final String ON_MOVE = "on_move";

    private final Entity entity;
    private final Stream stream;
    private final Month month;

    Housekeeping(Entity entity, Month month) {
        this.entity = entity;
        this.month = month;
        stream = entity.stream;
    }

    void offer(Events events, Supplier<DataFile> nextFile) {
        // That setting is the user's word that nothing here is moved or copied.
        if ("append".equals(entity.settings.get(ON_MOVE))) {
            return;
        }
        boolean appended = stream.method() == Stream.Method.APPEND;
        for (DataFile file : entity.files.values()) {
            boolean asSent = file.name().matches("part-\\d+\\.\\w+")
                    && !file.copied
                    && file.path.getParent().equals(entity.folder);
            events.add("file copied", stream, asSent, () -> {
                file.copied = true;
                month.note(file.name() + " gets a copy");
                Files.copy(file.path, sibling(file, " (1)"));
            });
            events.add(file.equals(entity.newest()) ? "newest file renamed" : "file renamed", stream, asSent, () -> {
                month.note(file.name() + " is renamed");
                file.rename(sibling(file, "-done"));
                // A file that has a new name and new rows cannot be told from another that got its inode.
                if (!entity.isLoaded(file)) {
                    mayAskFor("skip");
                }
                month.rest(stream);
            });
            boolean movable = asSent && entity.isLoaded(file);
            events.add("file archived", stream, movable && appended, () -> {
                copyAndRemove(
                        file,
                        Files.createDirectories(entity.folder.resolve("archive"))
                                .resolve(file.name()));
                month.rest(stream);
            });
            events.add("file moved by copying", stream, movable && stream.incremental(), () -> {
                copyAndRemove(file, sibling(file, "-moved"));
                mayAskFor("skip");
            });
        }
        DataFile oldest = entity.files.firstEntry().getValue();
        boolean removable =
                stream.incremental() && entity.files.size() > 2 && !oldest.copied && entity.isLoaded(oldest);
        events.add("oldest file removed", stream, removable, this::removeOldest);
        events.addRare(
                "new file begins like a removed one",
                List.of(stream),
                removable
                        && appended
                        && !entity.settings.containsKey(ON_MOVE)
                        && entity.files.values().stream().noneMatch(file -> file.copied),
                () -> {
                    removeOldest();
                    DataFile file = nextFile.get();
                    oldest.lines.forEach(line -> file.lines.add(entity.twinOf(line)));
                    entity.addRows(file, 2);
                    file.save();
                    mayAskFor("append");
                });
    }

    /** A name that keeps the file's place in the order. */
    private Path sibling(DataFile file, String suffix) {
        return file.path.resolveSibling(file.name().replace(".", suffix + "."));
    }

    private void copyAndRemove(DataFile file, Path to) throws IOException {
        month.note(file.name() + " is copied to " + entity.folder.relativize(to) + ", and removed");
        Files.copy(file.path, to);
        Files.delete(file.path);
        file.path = to;
    }

    private void removeOldest() throws IOException {
        DataFile oldest = entity.files.pollFirstEntry().getValue();
        month.note(oldest.name() + " is removed");
        Files.delete(oldest.path);
    }

    /** Two readings give different tables, so a run may stop until the user says which is right. */
    private void mayAskFor(String reading) {
        if (!entity.settings.containsKey(ON_MOVE)) {
            month.mayFail(stream, ON_MOVE, () -> {
                month.note("the user sets " + ON_MOVE + " to " + reading);
                entity.settings.put(ON_MOVE, reading);
            });
        }
    }
}
