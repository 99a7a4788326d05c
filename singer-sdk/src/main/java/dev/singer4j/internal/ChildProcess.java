package dev.singer4j.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.singer4j.ExternalException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Another program, in a process group of its own, so that whatever it starts ends with it. */
public final class ChildProcess implements AutoCloseable {
    private static final int MAX_LOG_LINE_BYTES = 1 << 20;
    private static final Duration STRAGGLER_GRACE = Duration.ofSeconds(2);

    private final Process process;
    private final InputStream stdout;
    private final Thread logReader;
    private final Cleanup cleanup;
    private volatile boolean signalled;
    private volatile boolean closed;

    /** Starts a command in a folder, with variables added to this process's own. Its stderr goes to {@code log}. */
    public ChildProcess(List<String> command, Path folder, Map<String, String> variables, Consumer<String> log) {
        ProcessBuilder builder = new ProcessBuilder(Stream.concat(Stream.of("setsid", "--"), command.stream())
                        .toList())
                .directory(folder.toAbsolutePath().toFile());
        builder.environment().putAll(variables);
        try {
            process = builder.start();
        } catch (IOException e) {
            throw ExternalException.of("start " + command.get(0), e);
        }
        stdout = new ChildOutput(process, STRAGGLER_GRACE.plusSeconds(1));
        cleanup = Cleanup.atExit(this::kill);
        logReader =
                Threads.start("singer-child-log", () -> readLines(process.getErrorStream(), MAX_LOG_LINE_BYTES, log));
        // A process that it leaves behind would hold the pipes open, and their readers would wait for ever.
        Threads.start("singer-child", () -> {
            await();
            Threads.sleep(STRAGGLER_GRACE);
            send("KILL");
        });
    }

    /** Hands on each line until the input ends or breaks. Of an overlong line, only the end is kept. */
    public static void readLines(InputStream in, int maxLineBytes, Consumer<String> action) {
        try {
            LineChunks chunks = new LineChunks(in, maxLineBytes);
            for (LineChunks.Chunk chunk = chunks.next(); chunk != null; chunk = chunks.next()) {
                new String(chunk.bytes(), 0, chunk.length(), UTF_8).lines().forEach(action);
                chunks = chunk.overlong() ? new LineChunks(in, maxLineBytes) : chunks;
            }
        } catch (IOException e) {
            // The pipe is closed when the process is, and its exit code tells the rest.
        }
    }

    /** For one reader. It ends at most some three seconds after the process, whoever still holds the pipe. */
    public InputStream stdout() {
        return stdout;
    }

    public OutputStream stdin() {
        return process.getOutputStream();
    }

    /**
     * Has the process killed, and a folder removed, should this JVM get SIGKILL. A shell waits on a pipe from the JVM, which
     * closes only then. The result calls it off.
     */
    public Runnable guard(Path scratch) {
        try {
            Process watcher = new ProcessBuilder(
                            "setsid",
                            "sh",
                            "-c",
                            "read -r line; kill -s KILL -- \"-$1\"; rm -rf -- \"$2\"",
                            "singer-guard",
                            String.valueOf(process.pid()),
                            scratch.toString())
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            return () -> watcher.toHandle().destroyForcibly();
        } catch (IOException e) {
            throw ExternalException.of("start sh", e);
        }
    }

    /** Tells the process that no input, or no more, will come. */
    public void closeStdin() {
        try {
            stdin().close();
        } catch (IOException e) {
            // It has stopped reading, and its exit code tells why.
        }
    }

    /** Sends SIGTERM. */
    public void terminate() {
        signalled |= process.isAlive();
        send("TERM");
    }

    /** Sends SIGKILL. */
    public void kill() {
        signalled |= process.isAlive();
        send("KILL");
    }

    /** Whether it was still running when it was sent a signal. Some taps exit 0 all the same. */
    public boolean signalled() {
        return signalled;
    }

    private synchronized void send(String signal) {
        if (closed) {
            return;
        }
        // Descendants may have left the group, and the process itself may not have founded it yet.
        List<ProcessHandle> known = Stream.concat(Stream.of(process.toHandle()), process.descendants())
                .toList();
        if (signal.equals("KILL")) {
            known.forEach(ProcessHandle::destroyForcibly);
        }
        int exit;
        try {
            exit = new ProcessBuilder("sh", "-c", "kill -s " + signal + " -- -" + process.pid())
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start()
                    .onExit()
                    .join()
                    .exitValue();
        } catch (IOException e) {
            exit = 1;
        }
        if (exit != 0) {
            known.forEach(ProcessHandle::destroy);
        }
    }

    /** Waits for the exit code. */
    public int await() {
        return process.onExit().join().exitValue();
    }

    /** Whether the process has ended, or does so within the time. */
    public boolean endsWithin(Duration time) {
        try {
            return process.waitFor(time.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    /** Kills whatever is left, and returns once the last of its log has been handed on. */
    @Override
    public void close() {
        cleanup.close();
        closed = true;
        await();
        Threads.join(logReader, STRAGGLER_GRACE);
    }
}
