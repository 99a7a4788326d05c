package dev.singer4j.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.singer4j.ConfigException;
import dev.singer4j.ExternalException;
import dev.singer4j.ProtocolException;
import dev.singer4j.catalog.Catalog;
import dev.singer4j.cli.Log;
import dev.singer4j.config.Secrets;
import dev.singer4j.internal.LineChunks;
import dev.singer4j.protocol.Json;
import dev.singer4j.protocol.Message;
import dev.singer4j.protocol.MessageReader;
import dev.singer4j.protocol.MessageSink;
import dev.singer4j.protocol.SchemaMessage;
import dev.singer4j.protocol.StreamMarker;
import dev.singer4j.tap.Tap;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Another project's tap, as a subprocess. Its exit status stands in for the end marker. */
final class CommandTap extends TapSide {
    /** The limit of a catalog, and of a message where no setting gives one. */
    static final int MAX_BYTES = 256 << 20;

    /** What argparse, click and picocli exit with on an unknown flag. */
    private static final int USAGE_ERROR = 2;

    private final Command command;
    private final Optional<List<String>> capabilities;
    private @Nullable List<String> catalogFlags;

    CommandTap(Command command, Optional<List<String>> capabilities) {
        this.command = command;
        this.capabilities = capabilities;
    }

    private boolean can(String capability) {
        return capabilities.map(given -> given.contains(capability)).orElse(true);
    }

    @Override
    Set<String> secrets() {
        return Secrets.in(command.settings(), List.of());
    }

    /** Many taps send nothing without a catalog, and exit 0. */
    @Override
    boolean needsCatalog() {
        return true;
    }

    @Override
    Optional<Catalog> discover(Predicate<String> described, Log log, Stop stop) {
        return discover(Map.of(), log, stop);
    }

    @Override
    Optional<Catalog> outline(Predicate<String> described, Log log, Stop stop) {
        return discover(Map.of(Tap.OUTLINE_VARIABLE, "true"), log, stop);
    }

    private Optional<Catalog> discover(Map<String, String> variables, Log log, Stop stop) {
        if (!can("discover")) {
            return Optional.empty();
        }
        try (Subprocess tap = new Subprocess(command, Map.of(), List.of("--discover"), variables, log, true, stop)) {
            Optional<String> printed = output(tap);
            if (printed.isEmpty() || (tap.process.await() == USAGE_ERROR && capabilities.isEmpty())) {
                return Optional.empty();
            }
            tap.awaitSuccess(" in discovery");
            return printed.filter(text -> !text.isBlank())
                    .map(text -> Catalog.of(parse(text), "What " + command.name() + " --discover prints"));
        }
    }

    private JsonNode parse(String catalog) {
        try {
            return Json.parse(catalog);
        } catch (JacksonException e) {
            throw new ProtocolException("What " + command.name() + " --discover prints " + Json.describe(e)
                    + "; if it has no discovery, set capabilities to [state].");
        }
    }

    /** Empty if the tap ignores the flag, and starts to send messages. */
    private Optional<String> output(Subprocess tap) {
        tap.process.closeStdin();
        StringBuilder text = new StringBuilder();
        LineChunks chunks = new LineChunks(tap.process.stdout(), MAX_BYTES);
        try {
            for (LineChunks.Chunk chunk = chunks.next(); chunk != null; chunk = chunks.next()) {
                String lines = new String(chunk.bytes(), 0, chunk.length(), UTF_8);
                if (text.isEmpty()
                        && lines.lines()
                                .findFirst()
                                .filter(CommandTap::isMessage)
                                .isPresent()) {
                    return Optional.empty();
                }
                if (chunk.overlong() || text.append(lines).length() > MAX_BYTES) {
                    throw new ProtocolException("The catalog of " + command.name() + " is larger than 256 MiB.");
                }
            }
        } catch (IOException e) {
            throw ExternalException.of("read from " + command.name(), e);
        }
        return Optional.of(text.toString());
    }

    private static boolean isMessage(String line) {
        try {
            return Json.parse(line).has("type");
        } catch (JacksonException e) {
            return false;
        }
    }

    /** Some of singer-python's taps read only --properties, and the Meltano SDK's refuse it. */
    private List<String> catalogFlags(Log log, Stop stop) {
        if (capabilities.isPresent()) {
            return can("catalog") ? List.of("--catalog") : can("properties") ? List.of("--properties") : List.of();
        }
        if (catalogFlags == null) {
            try (Subprocess tap = new Subprocess(command, Map.of(), List.of("--help"), log, true, stop)) {
                String help = output(tap).orElse("");
                boolean separate = help.contains("--properties") && !help.contains("--catalog, --properties");
                catalogFlags = !separate
                        ? List.of("--catalog")
                        : help.contains("--catalog") ? List.of("--catalog", "--properties") : List.of("--properties");
            }
        }
        return catalogFlags;
    }

    @Override
    void run(Order order, MessageSink sink, Log log, Stop stop) {
        Optional<Catalog> catalog = order.catalog()
                .map(all -> all.map(entry -> order.without().contains(entry.id()) ? entry.withSelected(false) : entry));
        Map<String, JsonNode> files = new LinkedHashMap<>();
        catalog.ifPresent(chosen -> catalogFlags(log, stop).forEach(flag -> files.put(flag, chosen.toJson())));
        JsonNode state = can("state") ? order.state() : Json.object();
        if (!state.equals(Json.object())) {
            files.put("--state", state);
        }
        Vouching vouching = new Vouching(command.name(), catalog, order.without(), state, sink);
        try (Subprocess tap = new Subprocess(
                        command,
                        files,
                        order.shard().isWhole()
                                ? List.of()
                                : List.of("--shard", order.shard().toString()),
                        log,
                        false,
                        stop);
                MessageReader reader = new MessageReader(
                        tap.process.stdout(), order.maxMessageBytes(), MessageReader.Records.PARSED, log::warn)) {
            tap.process.closeStdin();
            try {
                for (Message message = reader.next(); message != null; message = reader.next()) {
                    if (!order.shard().isWhole()
                            && message instanceof SchemaMessage schema
                            && schema.marker().flatMap(StreamMarker::shard).isEmpty()) {
                        throw new ConfigException(
                                command.name()
                                        + " is not built on singer4j, so every shard would read all of it; run it without --shard.");
                    }
                    vouching.accept(message);
                }
            } catch (ProtocolException e) {
                // A line that is cut short is more likely the sign of a crash than its cause.
                if (tap.process.endsWithin(Duration.ofSeconds(1))) {
                    tap.awaitSuccess("");
                }
                throw e;
            }
            tap.awaitSuccess("");
        }
        vouching.finished();
    }
}
