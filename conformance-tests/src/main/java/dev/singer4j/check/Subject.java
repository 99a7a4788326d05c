package dev.singer4j.check;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.singer4j.ConfigException;
import dev.singer4j.ExternalException;
import dev.singer4j.cli.Log;
import dev.singer4j.config.Secrets;
import dev.singer4j.internal.ChildProcess;
import dev.singer4j.internal.PrivateFolder;
import dev.singer4j.internal.Threads;
import dev.singer4j.protocol.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** A connector under test: how it is started, and what it must not reveal. */
final class Subject implements AutoCloseable {
    /** A shorter secret would turn up in innocent output. */
    private static final int SEARCHABLE_LENGTH = 6;

    private static final int LOG_LINES = 3;
    /** Enough of a log to find a token in it that is known only after the run. */
    private static final int KEPT_LOG_LINES = 1000;

    private static final int KEPT_LOG_LINE_CHARS = 20_000;

    final List<String> command;
    final Path folder;
    final Duration timeLimit;
    final PrivateFolder scratch = new PrivateFolder();

    private final Findings findings;
    private final Rule secretRule;
    private final Set<String> secrets = ConcurrentHashMap.newKeySet();
    private final Set<String> secretKeys = new HashSet<>();
    private Supplier<JsonNode> currentConfig = Json::object;

    Subject(Launch launch, Findings findings, Rule secretRule) {
        this.command = launch.command();
        this.folder = launch.folder();
        this.timeLimit = launch.timeLimit();
        this.findings = findings;
        this.secretRule = secretRule;
    }

    /** Finds the config's secrets: by their names, by what {@code --about} marks, and under the keys that the user named. */
    void learnSecrets(JsonNode config, Collection<String> named) {
        for (String key : named) {
            if (!Secrets.hasKey(config, key)) {
                throw new ConfigException(
                        "The config has no setting '" + key + "', which was named as a secret; check its spelling.");
            }
        }
        secretKeys.addAll(named);
        if (!config.isEmpty()) {
            Secrets.in(config, secretKeys).forEach(findings::hide);
            json(run("--about", List.of("--about", "--format", "json")))
                    .ifPresent(about -> collectMarked(about.path("settings"), secretKeys));
        }
        learn(config);
        if (secrets.isEmpty()) {
            findings.untried("The config holds no secret of six characters or more; --secret names one.", secretRule);
        } else {
            findings.tried(secretRule);
        }
    }

    /** Asks for the config after each run, since the connector may have written a new token to it. */
    void watch(Supplier<JsonNode> config) {
        currentConfig = config;
    }

    /** Returns the secrets that are new. */
    private Set<String> learn(JsonNode config) {
        Set<String> learnt = new HashSet<>();
        for (String given : Secrets.in(config, secretKeys)) {
            Set<String> forms = given.matches("\\$\\{\\w+}")
                    ? Secrets.forms(System.getenv().getOrDefault(given.substring(2, given.length() - 1), ""))
                    : Set.of(given);
            for (String secret : forms) {
                findings.hide(secret);
                if (secret.length() >= SEARCHABLE_LENGTH && secrets.add(secret)) {
                    learnt.add(secret);
                }
            }
        }
        return learnt;
    }

    private static void collectMarked(JsonNode schema, Set<String> keys) {
        schema.forEachEntry((key, inner) -> {
            if (inner.path("secret").booleanValue(false) && !inner.has("properties")) {
                keys.add(key);
            }
            collectMarked(inner, keys);
        });
    }

    /** Reports each line of some output that holds a secret. */
    void scan(String place, Supplier<String> output) {
        scan(place, secrets.isEmpty() ? "" : output.get(), secrets);
    }

    private void scan(String place, String text, Set<String> sought) {
        for (String secret : sought) {
            Log.spellings(secret).stream().filter(text::contains).findFirst().ifPresent(found -> {
                int at = text.indexOf(found);
                int end = text.indexOf('\n', at + found.length());
                String line = text.substring(text.lastIndexOf('\n', at) + 1, end < 0 ? text.length() : end);
                findings.add(secretRule, place.substring(place.lastIndexOf(',') + 1), place, () -> line);
            });
        }
    }

    /** One process, which is killed at the time limit. */
    final class Run implements AutoCloseable {
        final String step;
        final ChildProcess process;

        private final Deque<String> log = new ArrayDeque<>();
        private volatile boolean timedOut;

        Run(String step, List<String> arguments) {
            this.step = step;
            process = new ChildProcess(
                    Stream.concat(command.stream(), arguments.stream()).toList(), folder, Map.of(), this::logged);
            Threads.start("singer-check-limit", () -> {
                if (!process.endsWithin(timeLimit)) {
                    timedOut = true;
                    process.kill();
                }
            });
        }

        private synchronized void logged(String line) {
            scan(step + ", stderr", () -> line);
            if (!line.isBlank()
                    && log.add(line.substring(0, Math.min(line.length(), KEPT_LOG_LINE_CHARS)))
                    && log.size() > KEPT_LOG_LINES) {
                log.remove();
            }
        }

        boolean timedOut() {
            return timedOut;
        }

        /** How it ended, as the end of a sentence, with the last of its log. */
        synchronized String ending() {
            String tail = log.stream()
                    .skip(Math.max(0, log.size() - LOG_LINES))
                    .map(findings::clean)
                    .map(line -> line.substring(0, Math.min(line.length(), 160)))
                    .collect(joining(" | "));
            return timedOut
                    ? "did not end within " + timeLimit.toSeconds() + " s."
                    : "exited " + process.await() + (tail.isEmpty() ? "." : ". Its log ends: " + tail);
        }

        @Override
        public void close() {
            process.close();
            Set<String> learnt = learn(currentConfig.get());
            synchronized (this) {
                log.forEach(line -> scan(step + ", stderr", line, learnt));
            }
        }
    }

    /** How a run ended, and what it printed. */
    record Printed(boolean succeeded, String ending, String text) {}

    /** Runs with no input. */
    Printed run(String step, List<String> arguments) {
        Run run = new Run(step, arguments);
        String text;
        try (run) {
            run.process.closeStdin();
            byte[] bytes = run.process.stdout().readNBytes(StreamInspector.MAX_LINE_BYTES);
            text = new String(bytes, UTF_8);
            if (bytes.length < StreamInspector.MAX_LINE_BYTES) {
                run.process.await();
            }
        } catch (IOException e) {
            throw ExternalException.of("read the output of " + command.get(0), e);
        }
        scan(step + ", stdout", () -> text);
        return new Printed(run.process.await() == 0, run.ending(), text);
    }

    static Optional<JsonNode> json(Printed printed) {
        return printed.succeeded() ? json(printed.text()) : Optional.empty();
    }

    static Optional<JsonNode> json(String text) {
        try {
            return Optional.of(Json.parse(text));
        } catch (JacksonException | NumberFormatException e) {
            return Optional.empty();
        }
    }

    /** The failure of a check that could not be run. */
    ExternalException cannotCheck(String ending) {
        return new ExternalException(
                findings.clean("Nothing could be checked, because " + command.get(0)) + " " + ending);
    }

    @Override
    public void close() {
        scratch.close();
    }
}
