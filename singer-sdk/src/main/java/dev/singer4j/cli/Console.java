package dev.singer4j.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.singer4j.ExternalException;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.Map;

/** The streams and environment of a process, so that a connector can also run inside another program. */
public record Console(
        InputStream in, OutputStream out, PrintStream err, Map<String, String> environment, boolean terminal) {

    /** This process's own. From here on {@code System.out} goes to stderr, so a stray print cannot break the protocol. */
    public static Console system() {
        PrintStream err = new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8);
        System.setOut(err);
        haltWhenAThreadDiesOfMemory(err);
        // Spares picocli from loading classes for converters that no flag uses.
        System.setProperty("picocli.converters.excludes", "java.sql.*,java.time.*");
        // Otherwise it opens every jar, to look for Groovy.
        System.setProperty("picocli.disable.closures", "true");
        return new Console(
                new FileInputStream(FileDescriptor.in),
                new FileOutputStream(FileDescriptor.out),
                err,
                System.getenv(),
                Boolean.getBoolean("singer4j.terminal"));
    }

    /** Others may be waiting for that thread, and would for ever. Halting is as safe as a kill, and needs no memory. */
    private static void haltWhenAThreadDiesOfMemory(PrintStream err) {
        byte[] lastWords = "ERROR ".concat(Log.OUT_OF_MEMORY).concat("\n").getBytes(UTF_8);
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> {
            if (failure instanceof OutOfMemoryError) {
                err.write(lastWords, 0, lastWords.length);
                Runtime.getRuntime().halt(1);
            }
            failure.printStackTrace(err);
        });
    }

    /** Writes one line to stdout at once. */
    public void print(String line) {
        try {
            out.write((line + "\n").getBytes(UTF_8));
            out.flush();
        } catch (IOException e) {
            throw ExternalException.of("write to stdout", e);
        }
    }
}
