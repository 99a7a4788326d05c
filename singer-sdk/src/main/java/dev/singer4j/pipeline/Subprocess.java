package dev.singer4j.pipeline;

import dev.singer4j.ConfigException;
import dev.singer4j.ExternalException;
import dev.singer4j.SingerException;
import dev.singer4j.cli.Log;
import dev.singer4j.config.JsonFiles;
import dev.singer4j.config.Secrets;
import dev.singer4j.internal.ChildProcess;
import dev.singer4j.internal.Cleanup;
import dev.singer4j.internal.PrivateFile;
import dev.singer4j.internal.PrivateFolder;
import dev.singer4j.internal.Threads;
import dev.singer4j.protocol.Json;
import dev.singer4j.schema.ContentHash;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One run of a {@link Command}, with its private files. Its log joins the runner's. */
final class Subprocess implements AutoCloseable {
    private static final Duration GRACE = Duration.ofSeconds(3);
    private static final Pattern COMPLAINT = Pattern.compile("(?i)error|exception|critical|fatal");

    /** Such a failure is not tried again, since that can lock the account. */
    private static final Pattern REFUSED_LOGIN =
            Pattern.compile("(?i)(http|status|code|error)\\W{1,3}401\\b|unauthorized"
                    + "|(authentication|login) failed|access denied for user|invalid_(grant|client|login)"
                    + "|(invalid|incorrect|bad|wrong) (credentials|password|api.key|access.token|username)");

    private static final String GIVEN = "given";
    private static final String CHANGED = "changed";

    final ChildProcess process;

    private final Command command;
    private final Log log;
    private final PrivateFolder folder = new PrivateFolder();
    private final ObjectNode settings;
    private final Cleanup keepingChanges;
    private final Runnable callOffGuard;
    private final Stop.Registration stopping;
    private volatile String lastWords = "";

    /** Each of {@code files} is written out, and passed after its flag. */
    Subprocess(Command command, Map<String, JsonNode> files, List<String> flags, Log log, boolean quiet, Stop stop) {
        this(command, files, flags, Map.of(), log, quiet, stop);
    }

    /** The {@code variables} are added to its environment. */
    Subprocess(
            Command command,
            Map<String, JsonNode> files,
            List<String> flags,
            Map<String, String> variables,
            Log log,
            boolean quiet,
            Stop stop) {
        this.command = command;
        this.log = log;
        settings = command.settings().deepCopy();
        savedChanges().forEachEntry((key, change) -> {
            if (change.path(GIVEN).asString("").equals(ContentHash.hex(settings.path(key)))) {
                settings.set(key, change.path(CHANGED));
            }
        });
        Secrets.in(settings, List.of()).forEach(log::hide);
        List<String> words = new ArrayList<>(command.words());
        words.addAll(List.of("--config", folder.write("config.json", Json.text(settings))));
        files.forEach((flag, json) ->
                words.addAll(List.of(flag, folder.write(flag.substring(2) + ".json", Json.text(json)))));
        words.addAll(flags);
        keepingChanges = Cleanup.atExit(this::saveChanges);
        Log own = log.of(command.name());
        process = new ChildProcess(words, Path.of(""), variables, line -> {
            if (!line.isBlank()
                    && (COMPLAINT.matcher(line).find()
                            || !COMPLAINT.matcher(lastWords).find())) {
                lastWords = line.strip();
            }
            if (quiet || line.contains("METRIC: ")) {
                own.debug(line);
            } else {
                own.info(line);
            }
        });
        callOffGuard = process.guard(folder.resolve(""));
        stopping = stop.on(this::stop);
    }

    /** Asks it to end, and soon makes it. */
    void stop() {
        process.terminate();
        Threads.start("singer-stop", () -> {
            if (!process.endsWithin(GRACE)) {
                process.kill();
            }
        });
    }

    /** Waits for the end, and throws unless the process exited 0 of its own accord. */
    void awaitSuccess(String doing) {
        int exit = process.await();
        boolean signalled = process.signalled();
        process.close();
        if (exit != 0 || signalled) {
            String words = log.mask(lastWords);
            String message = command.name()
                    + (signalled ? " was stopped" : " exited " + exit)
                    + doing
                    + (words.isEmpty() ? "." : ": " + words.substring(0, Math.min(300, words.length())));
            throw REFUSED_LOGIN.matcher(words).find() ? new ConfigException(message) : new ExternalException(message);
        }
    }

    private ObjectNode savedChanges() {
        return command.changesFile()
                .filter(Files::exists)
                .map(file -> JsonFiles.readObject(file, "changed settings"))
                .orElseGet(Json::object);
    }

    /** A change holds for as long as the user's own value of that setting stays the same. */
    private void saveChanges() {
        ObjectNode changes = savedChanges();
        ObjectNode before = changes.deepCopy();
        try {
            JsonFiles.readObject(folder.resolve("config.json"), "config").forEachEntry((key, value) -> {
                if (ContentHash.of(value) != ContentHash.of(settings.path(key))) {
                    changes.putObject(key)
                            .put(GIVEN, ContentHash.hex(command.settings().path(key)))
                            .set(CHANGED, value);
                }
            });
        } catch (SingerException e) {
            log.warn(command.name() + " left its config file unreadable, so any change that it made there is lost.");
        }
        if (!changes.equals(before)) {
            command.changesFile().ifPresent(file -> PrivateFile.replace(file, Json.bytes(changes)));
        }
    }

    @Override
    public void close() {
        try (folder;
                keepingChanges) {
            stopping.close();
            if (!process.endsWithin(Duration.ZERO)) {
                process.terminate();
                process.endsWithin(GRACE);
            }
            process.close();
        } finally {
            callOffGuard.run();
        }
    }
}
