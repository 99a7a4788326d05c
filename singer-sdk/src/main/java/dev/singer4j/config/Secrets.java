package dev.singer4j.config;

import dev.singer4j.schema.Names;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Finds the secrets in settings that have no declaration here, such as those of another project's connector. */
public final class Secrets {
    private static final Pattern SECRET_KEY = Pattern.compile(
            "(.*_)?(password|passwd|pwd|pass|passphrase|secret|token|apikey|credentials?|authorization|cookie|auth"
                    + "|(api|access|private|secret|license|consumer|account|signing|hash|app|auth)_key)s?(_(id|value|json))?");
    private static final Pattern URL_PASSWORD = Pattern.compile(
            "://[^/:@\\s]*:([^/\\s]+)@|(?i)[?&;](?:password|pwd|token|api_?key|access_token|secret)=([^&;\\s]+)");

    private Secrets() {}

    /** The texts under keys that look secret or are among {@code keys}, and the passwords in URLs. */
    public static Set<String> in(JsonNode settings, Collection<String> keys) {
        Set<String> secrets = new LinkedHashSet<>();
        collect(settings, false, keys, secrets);
        return secrets;
    }

    private static void collect(JsonNode value, boolean secret, Collection<String> keys, Set<String> secrets) {
        if (secret && (value.isString() || value.isNumber())) {
            secrets.add(value.asString().replaceFirst("(?i)^(bearer|basic|token) +", ""));
        }
        URL_PASSWORD
                .matcher(value.stringValue(""))
                .results()
                .forEach(found -> secrets.add(found.group(found.group(1) == null ? 2 : 1)));
        if (value.isArray()) {
            value.forEach(element -> collect(element, secret, keys, secrets));
        }
        // An object under a secret name also holds plain things, such as a type and a user name.
        value.forEachEntry((key, inner) -> collect(
                inner,
                keys.contains(key) || SECRET_KEY.matcher(Names.snakeCase(key)).matches(),
                keys,
                secrets));
    }
}
