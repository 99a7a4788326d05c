package dev.singer4j.config;

import dev.singer4j.ConfigException;
import dev.singer4j.protocol.Json;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/**
 * Fills {@code ${NAME}} in settings from the environment. <code>$${</code> stands for a literal <code>${</code>.
 *
 * @hidden
 */
public final class Variables {
    private static final Pattern REFERENCE = Pattern.compile("\\$(\\$\\{)|\\$\\{(\\w+)}");

    /** A shorter value is more likely a port or a flag than a secret, and masking it would garble the log. */
    private static final int SECRET_LENGTH = 6;

    private final Map<String, String> environment;
    private final Set<String> used = new HashSet<>();

    public Variables(Map<String, String> environment) {
        this.environment = environment;
    }

    /** A filled copy. {@code path} is the value's place among the settings, for messages. */
    public JsonNode fill(JsonNode value, String path) {
        if (value.isObject()) {
            ObjectNode copy = Json.object();
            value.forEachEntry((key, inner) -> copy.set(key, fill(inner, (path.isEmpty() ? "" : path + ".") + key)));
            return copy;
        }
        if (value.isArray()) {
            ArrayNode copy = Json.array();
            value.forEach(element -> copy.add(fill(element, path + "[" + copy.size() + "]")));
            return copy;
        }
        return !value.isString()
                ? value
                : StringNode.valueOf(REFERENCE
                        .matcher(value.stringValue())
                        .replaceAll(found -> Matcher.quoteReplacement(
                                found.group(1) == null ? lookUp(found.group(2), path) : found.group(1))));
    }

    private String lookUp(String name, String path) {
        String value = environment.get(name);
        if (value == null) {
            throw new ConfigException(
                    "Setting '" + path + "' needs the environment variable " + name + ", which is not set.");
        }
        if (value.length() >= SECRET_LENGTH) {
            used.add(value);
        }
        return value;
    }

    /** The values that were filled in. Any of them may be a secret. */
    public Set<String> used() {
        return Set.copyOf(used);
    }
}
