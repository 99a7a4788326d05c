package dev.singer4j.spark;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.api.java.function.FilterFunction;
import org.apache.spark.sql.Row;

/** Ends the executor that first gets 2,000 rows into a task, without any clean-up. The marker file makes that happen once. */
final class Crash implements FilterFunction<Row> {
    private final String marker;
    private int rows;

    Crash(Path marker) {
        this.marker = marker.toString();
    }

    @Override
    public boolean call(Row row) {
        if (++rows == 2000) {
            once(Path.of(marker));
        }
        return true;
    }

    static void once(Path marker) {
        try {
            Files.createFile(marker);
            Runtime.getRuntime().halt(137);
        } catch (FileAlreadyExistsException e) {
            // The task is being retried, or another was first.
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
