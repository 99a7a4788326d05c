package dev.singer4j.config;

import dev.singer4j.ConfigException;
import dev.singer4j.protocol.Json;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/**
 * A YAML file as JSON, with the line of each value. Only what JSON would take for a number is one, so 007 stays text.
 *
 * @hidden
 */
public final class Yaml {
    /** Aliases can multiply a small file into an enormous one. */
    private static final int MAX_NODES = 1_000_000;

    private static final int MAX_DEPTH = 100;
    private static final Pattern NUMBER = Pattern.compile("-?(0|[1-9]\\d{0,99})(\\.\\d{1,99})?");

    private final String origin;
    private final Map<String, Integer> lines = new HashMap<>();
    private final JsonNode root;
    private int nodes;

    /** {@code origin} names the file at the start of a sentence. */
    public Yaml(byte[] bytes, String origin) {
        this.origin = origin;
        try {
            root = new Compose(LoadSettings.builder()
                            .setMaxAliasesForCollections(1000)
                            .build())
                    .composeInputStream(new ByteArrayInputStream(bytes))
                    .map(node -> convert(node, "", 0))
                    .orElse(NullNode.getInstance());
        } catch (MarkedYamlEngineException e) {
            // The library's message quotes the file, which may hold a secret.
            throw wrong(
                    e.getProblemMark(),
                    "is not valid YAML ("
                            + (e.getProblem().contains("TAB")
                                    ? "indent with spaces, not tabs"
                                    : e.getProblem()
                                            .replaceFirst("(?s)(, but|[:(]| alias ).*", "")
                                            .strip())
                            + ")");
        } catch (YamlEngineException | StackOverflowError e) {
            throw wrong(Optional.empty(), "is not YAML in UTF-8, or is over 3 MB or nested too deeply");
        }
    }

    public JsonNode root() {
        return root;
    }

    public boolean has(String path) {
        return lines.containsKey(path);
    }

    /** The line, from 1, of the value at a path such as {@code a.b[0].c}, or of the nearest one around it. */
    public int lineOf(String path) {
        int cut = Math.max(path.lastIndexOf('.'), path.lastIndexOf('['));
        return lines.containsKey(path) ? lines.get(path) : cut < 0 ? 1 : lineOf(path.substring(0, cut));
    }

    private ConfigException wrong(Optional<Mark> place, String words) {
        return new ConfigException(origin + " " + words
                + place.map(mark -> " at line " + (mark.getLine() + 1)).orElse("") + ".");
    }

    private JsonNode convert(Node node, String path, int depth) {
        if (++nodes > MAX_NODES || depth > MAX_DEPTH) {
            throw wrong(node.getStartMark(), "nests too deeply, or its aliases expand too far,");
        }
        node.getStartMark().ifPresent(mark -> lines.putIfAbsent(path, mark.getLine() + 1));
        if (node instanceof SequenceNode sequence) {
            ArrayNode array = Json.array();
            sequence.getValue()
                    .forEach(element -> array.add(convert(element, path + "[" + array.size() + "]", depth + 1)));
            return array;
        }
        return node instanceof MappingNode mapping ? convert(mapping, path, depth) : convert((ScalarNode) node);
    }

    private JsonNode convert(MappingNode mapping, String path, int depth) {
        ObjectNode object = Json.object();
        List<JsonNode> merged = new ArrayList<>();
        for (NodeTuple entry : mapping.getValue()) {
            if (!(entry.getKeyNode() instanceof ScalarNode key) || object.has(key.getValue())) {
                throw wrong(entry.getKeyNode().getStartMark(), "repeats a key, or has one that is not text,");
            }
            String inner = (path.isEmpty() ? "" : path + ".") + key.getValue();
            key.getStartMark().ifPresent(mark -> lines.put(inner, mark.getLine() + 1));
            JsonNode value = convert(entry.getValueNode(), inner, depth + 1);
            if (key.isPlain() && key.getValue().equals("<<")) {
                merged.addAll(value.isArray() ? value.values() : List.of(value));
            } else {
                object.set(key.getValue(), value);
            }
        }
        merged.forEach(defaults -> defaults.forEachEntry(object::putIfAbsent));
        return object;
    }

    private static JsonNode convert(ScalarNode scalar) {
        String text = scalar.getValue();
        if (scalar.isPlain() && text.matches("|~|null|Null|NULL")) {
            return NullNode.getInstance();
        }
        boolean literal = scalar.isPlain()
                && (NUMBER.matcher(text).matches() || text.matches("true|True|TRUE|false|False|FALSE"));
        return literal ? Json.parse(text.toLowerCase(Locale.ROOT)) : StringNode.valueOf(text);
    }
}
