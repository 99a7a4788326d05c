package dev.singer4j.conformance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** One run of real processes, in a folder that holds {@code tap.json}. It follows their log, to know when they commit. */
final class DrillRun {
    enum Carrier {
        PIPE,
        RUNNER,
        RUNNER_WITH_A_TAP_PROCESS
    }

    private static final String LAST_COMMIT = "Committed, for the last time.";

    /** The tap and the target, or the runner. */
    private final List<Process> processes = new ArrayList<>();

    private final List<Thread> readers = new ArrayList<>();
    private final Queue<String> log = new ConcurrentLinkedQueue<>();

    /** A permit for the opening of the destination, and for each commit. The end of the log releases every wait. */
    private final Semaphore steps = new Semaphore(0);

    private final Semaphore stepsForRelay = new Semaphore(0);

    DrillRun(Carrier carrier, String tap, Store into) throws IOException {
        into.config();
        if (carrier == Carrier.PIPE) {
            String target = into.executable() + " --config target.json";
            start(into, tap + " --config tap.json --state <(" + target + " --print-state)", false);
            start(into, target, true);
            readers.add(inBackground(this::relay));
        } else {
            Executables.write(
                    into.folder.resolve("singer.yml"),
                    "pipelines: {p: {tap: %s, tap_config: tap.json, target: %s, target_config: target.json}}"
                            .formatted(
                                    carrier == Carrier.RUNNER ? tap : "[" + tap + "], capabilities: [state]",
                                    into.executable()));
            start(into, "singer run", true);
        }
    }

    private static Thread inBackground(Runnable task) {
        Thread thread = new Thread(task);
        thread.start();
        return thread;
    }

    private void start(Store in, String command, boolean loads) throws IOException {
        Process process = Executables.command(
                        in.folder,
                        "bash",
                        "-c",
                        "export LOGLEVEL=debug SINGER_JAVA_OPTS=-XX:TieredStopAtLevel=1; exec " + command
                                + (loads ? " >/dev/null" : ""))
                .start();
        processes.add(process);
        readers.add(inBackground(() -> {
            process.errorReader(UTF_8).lines().forEach(line -> {
                log.add(line + "\n");
                if (line.contains(": Committed") || line.endsWith(": Opened the destination.")) {
                    step(1);
                }
            });
            step(loads ? 1000 : 0);
        }));
    }

    private void step(int permits) {
        steps.release(permits);
        stepsForRelay.release(permits);
    }

    /** The pipe. It pauses after each STATE, since a target that has input waiting would skip most of them. */
    private void relay() {
        try (InputStream in = processes.get(0).getInputStream();
                OutputStream out = processes.get(1).getOutputStream()) {
            ByteArrayOutputStream line = new ByteArrayOutputStream();
            long patience = 60_000;
            for (int next = in.read(); next >= 0; next = in.read()) {
                out.write(next);
                line.write(next);
                if (next == '\n') {
                    if (line.toString(UTF_8).startsWith("{\"type\":\"STATE\"")) {
                        out.flush();
                        stepsForRelay.tryAcquire(patience, TimeUnit.MILLISECONDS);
                        patience = 40;
                    }
                    line.reset();
                }
            }
        } catch (IOException e) {
            // The target is dead, and the tap finds its stdout closed.
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    /** Signals one of the processes at a random moment, and says which and how if that is what ended it. */
    Optional<String> kill(Random random) throws InterruptedException {
        int awaited = List.of(0, 0, 1, 2, 2, 2, 2, 2, 2, 3).get(random.nextInt(10));
        int delay = random.nextInt(List.of(900, 300, 30).get(Math.min(awaited, 2)));
        boolean atTap = random.nextBoolean();
        boolean forcibly = random.nextInt(3) > 0;
        assertThat(steps.tryAcquire(awaited, 2, TimeUnit.MINUTES))
                .as(() -> "A run hung:\n" + log())
                .isTrue();
        Thread.sleep(delay);

        boolean piped = processes.size() == 2;
        Process loader = processes.get(processes.size() - 1);
        Optional<ProcessHandle> tap = (piped ? Stream.of(processes.get(0).toHandle()) : loader.descendants())
                .filter(process ->
                        atTap && process.info().commandLine().orElse("").contains("/tap-"))
                .findFirst();
        ProcessHandle victim = tap.orElse(loader.toHandle());
        boolean sent = forcibly ? victim.destroyForcibly() : victim.destroy();
        List<Integer> exits = exits();
        int status = forcibly ? 137 : 143;
        // A JVM that gets SIGTERM while it is starting exits 1.
        boolean starting = !forcibly && log().contains("during initialization of VM");
        return sent && (starting || exits.contains(status) || log().contains(" exited " + status))
                ? Optional.of((forcibly ? "SIGKILL to the " : "SIGTERM to the ")
                        + (tap.isPresent() ? "tap" : piped ? "target" : "runner"))
                : Optional.empty();
    }

    /** Waits for the end. */
    List<Integer> exits() throws InterruptedException {
        List<Integer> exits = processes.stream().map(Executables::exitOf).toList();
        for (Thread reader : readers) {
            reader.join();
        }
        return exits;
    }

    String log() {
        return String.join("", log);
    }

    /** How far the run came. */
    String stage() {
        return log().contains(LAST_COMMIT)
                ? "after the last commit"
                : log().contains(": Committed.") ? "between commits" : "before the first commit";
    }
}
