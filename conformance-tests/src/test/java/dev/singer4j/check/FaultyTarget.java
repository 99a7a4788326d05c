package dev.singer4j.check;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.singer4j.protocol.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.BooleanNode;
import tools.jackson.databind.node.DoubleNode;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** A target written without the SDK, which is sound unless its first argument names a fault. It appends to JSON Lines files. */
final class FaultyTarget {
    private final String fault;
    private final List<JsonNode> waiting = new ArrayList<>();
    private final Map<String, JsonNode> schemas = new HashMap<>();
    private final Set<JsonNode> ids = new HashSet<>();
    private JsonNode state = MissingNode.getInstance();

    private FaultyTarget(String fault) {
        this.fault = fault;
    }

    public static void main(String[] args) throws IOException {
        if (!List.of(args).contains("--about")) {
            new FaultyTarget(args[0]).run(Path.of(args[2]));
        }
    }

    private boolean is(String rule) {
        return fault.equals("target." + rule);
    }

    private void run(Path config) throws IOException {
        if (fault.equals("secret.target")) {
            System.err.println("Config: " + Files.readString(config));
        }
        if (is("recovery")) {
            Files.createFile(Path.of("lock"));
        }
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String line = in.readLine();
                line != null && !(is("cut-input") && !line.endsWith("}"));
                line = in.readLine()) {
            accept(Json.parse(line));
        }
        store();
        if (is("checkpoint") || is("stdout")) {
            print(is("stdout") ? "Done" : Json.text(state));
        }
        Files.deleteIfExists(Path.of("lock"));
    }

    private static void print(String line) {
        System.out.writeBytes((line + "\n").getBytes(UTF_8));
        System.out.flush();
    }

    private void accept(JsonNode message) throws IOException {
        String type = message.path("type").asString();
        switch (is("protocol") ? type : type.toUpperCase(Locale.ROOT)) {
            case "SCHEMA" -> schemas.putIfAbsent(message.get("stream").asString(), message.at("/schema/properties"));
            case "RECORD" -> {
                waiting.add(message);
                if (is("batches") && waiting.size() == 1000) {
                    store();
                }
            }
            case "ACTIVATE_VERSION" -> waiting.removeIf(record -> is("versions"));
            case "STATE" -> {
                state = message.get("value");
                if (!is("state-ahead") && !is("batches")) {
                    store();
                }
                if (!is("final-state") && !is("checkpoint")) {
                    print(Json.text(state));
                }
            }
            default -> {}
        }
    }

    private void store() throws IOException {
        if (is("last-stream") && !waiting.isEmpty()) {
            JsonNode last = waiting.get(waiting.size() - 1).get("stream");
            waiting.removeIf(message -> !message.get("stream").equals(last));
        }
        for (JsonNode message : waiting.subList(is("rows") && !waiting.isEmpty() ? 1 : 0, waiting.size())) {
            String stream = message.get("stream").asString();
            ObjectNode row = Json.object();
            message.get("record").forEachEntry((name, value) -> {
                JsonNode declared = schemas.getOrDefault(stream, Json.object()).path(name);
                if (!(is("drift") && declared.isMissingNode()) && !(is("schemas") && !declared.has("type"))) {
                    row.set(is("names") ? name.toLowerCase(Locale.ROOT) : name, spoil(value));
                }
            });
            if (ids.add(row.get("id")) || !is("upsert")) {
                Files.writeString(
                        Path.of(stream + ".jsonl"),
                        Json.text(row) + "\n",
                        StandardOpenOption.CREATE,
                        StandardOpenOption.APPEND);
            }
        }
        waiting.clear();
    }

    private JsonNode spoil(JsonNode value) {
        if (is("booleans") && value.isBoolean()) {
            return BooleanNode.TRUE;
        }
        if (is("numbers") && value.isNumber()) {
            return DoubleNode.valueOf(value.doubleValue());
        }
        if (value.isString() && (is("text") || is("times"))) {
            return StringNode.valueOf(
                    is("text") ? value.asString().strip() : value.asString().replace("+05:30", ""));
        }
        return is("nested") && value.isContainer() ? StringNode.valueOf("[object Object]") : value;
    }
}
