package dev.singer4j.simulation.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.singer4j.simulation.model.Month;
import java.io.IOException;
import java.nio.file.Files;

/** An upload that a run finds half done. It is whole by the next. */
final class Uploads {
    private Uploads() {}

    /** Adds rows to the file, and writes only some of its new bytes. */
    static void interrupt(Entity entity, DataFile file, Month month) throws IOException {
        int before = file.lines.size();
        entity.addRows(file, 5);
        boolean isNew = !Files.exists(file.path);
        if (isNew && month.dice().oneIn(3)) {
            file.saveStart(month.dice());
        } else {
            file.saveUpTo(before + month.dice().between(0, 4), month.dice());
        }
        byte[] written = Files.readAllBytes(file.path);
        int shown = Math.min(written.length, 25);
        month.note("it is cut off after '" + new String(written, written.length - shown, shown, UTF_8) + "'");
        String text = new String(written, UTF_8);
        if (isNew
                && text.chars().filter(c -> c == '"').count() % 2 == 1
                && text.lastIndexOf('\n') > text.lastIndexOf('"')) {
            // A quote that is open over several lines may as well be a stray one.
            month.mayFailToday(entity.stream, "quote that is not closed");
        }
        month.rest(entity.stream);
        month.lasts(entity.stream, 1, () -> {
            month.note("the upload of " + file.name() + " ends");
            file.grownOn = month.day();
            file.save();
        });
    }
}
