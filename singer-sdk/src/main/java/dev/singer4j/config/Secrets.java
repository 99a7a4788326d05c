package dev.singer4j.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.singer4j.schema.Names;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Finds the secrets in settings that have no declaration here, such as those of another project's connector.
 *
 * @hidden
 */
public final class Secrets {
    private static final Pattern SECRET_KEY = Pattern.compile(
            "(.*_)?(password|passwd|pwd|pass|passphrase|secret|token|apikey|credentials?|authorization|cookie|auth"
                    + "|(api|access|private|secret|license|consumer|account|signing|hash|app|auth)_key)s?(_(id|value|json))?");
    /** Such a setting may say how to log in, or where the secret is, instead of holding it. */
    private static final Pattern VAGUE_KEY = Pattern.compile("(.*_)?(auth|authorization|credentials?|key)(_json)?");

    private static final Pattern METHOD_OR_FILE = Pattern.compile(
            "(?i)(no|o)_?auth[ _]?[12]?(\\.0)?|none|default|basic|bearer|digest|token|password|api[_-]?key|jwt|iam|ntlm"
                    + "|kerberos|(service[_-]account|client[_-]credentials)"
                    + "|[\\w~./ -]+\\.(json|pem|p8|p12|key|ya?ml|ini|toml)|(~|\\.{1,2}|/(etc|run|var|home|opt))/[\\w./-]+");
    private static final Pattern EMBEDDED_PASSWORD = Pattern.compile("://[^/:@\\s]*:([^/\\s]+)@"
            + "|(?i)(?:^|[?&;\\s])(?:password|pwd|token|api_?key|access_token|secret) *= *"
            + "(?:'([^']+)'|\"([^\"]+)\"|\\{([^}]+)}|([^&;\\s]+))");
    private static final int SHORTEST_PART = 6;

    private Secrets() {}

    /**
     * The texts under keys that look secret, all those under {@code keys}, which may be dotted, and the passwords in URLs
     * and connection strings. Each comes in all its {@link #forms}.
     */
    public static Set<String> in(JsonNode settings, Collection<String> keys) {
        Set<String> secrets = new LinkedHashSet<>();
        visit(settings, List.of(), (path, value) -> {
            String text = value.isString() || value.isNumber() ? value.asString() : "";
            if (!text.isEmpty() && (keys.stream().anyMatch(key -> isUnder(path, key)) || looksSecret(path, text))) {
                secrets.addAll(forms(text.replaceFirst("(?i)^(bearer|basic|token) +", "")));
            }
            EMBEDDED_PASSWORD
                    .matcher(text)
                    .results()
                    .forEach(found -> IntStream.rangeClosed(1, found.groupCount())
                            .mapToObj(found::group)
                            .filter(Objects::nonNull)
                            .forEach(password -> secrets.addAll(forms(password))));
        });
        return secrets;
    }

    /** Whether the settings have this key, which may be dotted, at any depth. */
    public static boolean hasKey(JsonNode settings, String key) {
        List<List<String>> paths = new ArrayList<>();
        visit(settings, List.of(), (path, value) -> paths.add(path));
        return paths.stream().anyMatch(path -> isUnder(path, key));
    }

    /** What gives a secret away: itself, each of its lines, and its part of a Base64 text such as a Basic header. */
    public static Set<String> forms(String secret) {
        Set<String> forms = new LinkedHashSet<>(List.of(secret));
        if (secret.length() < SHORTEST_PART || secret.matches("\\$\\{\\w+}")) {
            return forms;
        }
        secret.lines()
                .map(String::strip)
                .filter(line -> line.length() >= SHORTEST_PART && !line.startsWith("-----"))
                .forEach(forms::add);
        for (int shift = 0; shift < 3; shift++) {
            byte[] bytes = (" ".repeat(shift) + secret).getBytes(UTF_8);
            // The characters at both ends also depend on the bytes around the secret.
            forms.add(Base64.getEncoder().encodeToString(bytes).substring((shift * 8 + 5) / 6, bytes.length * 8 / 6));
        }
        return forms;
    }

    private static void visit(JsonNode value, List<String> path, BiConsumer<List<String>, JsonNode> action) {
        action.accept(path, value);
        if (value.isArray()) {
            value.forEach(element -> visit(element, path, action));
        }
        value.forEachEntry((key, inner) ->
                visit(inner, Stream.concat(path.stream(), Stream.of(key)).toList(), action));
    }

    private static boolean isUnder(List<String> path, String key) {
        return ("." + String.join(".", path) + ".").contains("." + key + ".");
    }

    /** Only the last key counts: an object under a secret name also holds plain things, such as a type and a user name. */
    private static boolean looksSecret(List<String> path, String text) {
        String key = path.isEmpty() ? "" : Names.snakeCase(path.get(path.size() - 1));
        return SECRET_KEY.matcher(key).matches()
                && !(VAGUE_KEY.matcher(key).matches()
                        && METHOD_OR_FILE.matcher(text).matches());
    }
}
