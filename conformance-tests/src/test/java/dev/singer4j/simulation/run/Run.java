package dev.singer4j.simulation.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;

/** One command, followed through its log. */
public final class Run {
    private static final long PATIENCE_MINUTES = 4;

    private final ProcessBuilder command;
    private final List<String> log = Collections.synchronizedList(new ArrayList<>());
    private final List<ProcessHandle> family = new CopyOnWriteArrayList<>();
    private volatile Process process;
    private volatile Outcome.Kill kill;

    Run(ProcessBuilder command) {
        this.command = command;
    }

    /** Runs the command to its end. One that hangs is stopped, and has an error that says so. */
    public Outcome complete(Signals signals) throws IOException, InterruptedException {
        synchronized (this) {
            process = command.start();
        }
        process.getOutputStream().close();
        Thread reader = new Thread(() -> process.inputReader(UTF_8).lines().forEach(line -> {
            log.add(line);
            signals.raise(Signals.Sign.LOG_LINE);
            if (Outcome.isOpening(line) || Outcome.isCommit(line)) {
                signals.raise(Signals.Sign.LOAD_STEP);
            }
        }));
        reader.start();
        boolean hung = !process.waitFor(PATIENCE_MINUTES, TimeUnit.MINUTES);
        if (hung) {
            process.descendants().forEach(family::add);
            process.toHandle().destroyForcibly();
        }
        synchronized (this) {
            // The tap of a killed runner would go on with its requests in the next run.
            family.forEach(ProcessHandle::destroyForcibly);
        }
        reader.join();
        return hung
                ? new Outcome(1, List.of("ERROR The run hung after: " + log), Optional.empty())
                : new Outcome(process.exitValue(), List.copyOf(log), Optional.ofNullable(kill));
    }

    /** Signals the tap if that is wanted and it has a live process, or else the target or the runner. */
    public synchronized void kill(boolean atTap, boolean forcibly) {
        process.descendants().forEach(family::add);
        for (String role : atTap ? List.of("tap", "target", "singer") : List.of("target", "singer")) {
            // Each launcher names its own class archive, ahead of a class path that may name them all.
            Optional<ProcessHandle> victim = java.util.stream.Stream.concat(
                            family.stream(), java.util.stream.Stream.of(process.toHandle()))
                    .filter(member -> member.info().commandLine().orElse("").contains("/cache/" + role))
                    .findFirst();
            if (victim.isPresent()
                    && (forcibly ? victim.get().destroyForcibly() : victim.get().destroy())) {
                kill = new Outcome.Kill(forcibly ? "SIGKILL" : "SIGTERM", role.equals("singer") ? "runner" : role);
                return;
            }
        }
    }
}
