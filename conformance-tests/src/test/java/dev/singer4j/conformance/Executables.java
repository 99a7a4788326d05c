package dev.singer4j.conformance;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Runs the launchers in {@code dist/bin}. */
final class Executables {
    static final Path ROOT = Path.of(System.getProperty("singer4j.root"));
    static final Path BIN = ROOT.resolve("dist/bin");

    private Executables() {}

    /** Runs a bash script in a folder, with the launchers on the path and as little environment as cron gives. */
    static Result shell(Path folder, String script) {
        try {
            Path out = Files.createTempFile("stdout", "");
            Path err = Files.createTempFile("stderr", "");
            Process process = command(folder, "bash", "-o", "pipefail", "-c", script)
                    .redirectOutput(out.toFile())
                    .redirectError(err.toFile())
                    .start();
            process.getOutputStream().close();
            Result result = new Result(exitOf(process), Files.readString(out), Files.readString(err));
            Files.delete(out);
            Files.delete(err);
            return result;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static ProcessBuilder command(Path folder, String... words) {
        ProcessBuilder builder = new ProcessBuilder(words).directory(folder.toFile());
        builder.environment().clear();
        builder.environment()
                .putAll(Map.of(
                        "PATH",
                        BIN + ":/usr/bin:/bin",
                        "JAVA_HOME",
                        System.getProperty("java.home"),
                        "LANG",
                        "C",
                        "TZ",
                        "America/St_Johns"));
        return builder;
    }

    static int exitOf(Process process) {
        try {
            if (!process.waitFor(2, TimeUnit.MINUTES)) {
                process.descendants().forEach(ProcessHandle::destroyForcibly);
                process.destroyForcibly();
                throw new AssertionError("A process hung: " + process.info());
            }
            return process.exitValue();
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    /** A file of the shared material; the test is skipped where that is absent. */
    static Path shared(String path) {
        Path folder = ROOT.resolveSibling("shared");
        assumeTrue(Files.isDirectory(folder), "There is no ../shared folder");
        return folder.resolve(path);
    }

    static Path write(Path file, String text) {
        try {
            return Files.writeString(file, text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
