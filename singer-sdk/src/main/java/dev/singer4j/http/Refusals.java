package dev.singer4j.http;

import dev.singer4j.ConfigException;
import java.net.HttpURLConnection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Remembers what servers have refused in this run. Asking again for each stream could lock the account. */
final class Refusals {
    private static final Pattern ABOUT_THE_RESOURCE = Pattern.compile("(?i)scope|permission|privilege|access to");

    /** An authenticator, and what a request has of its own that looks like credentials. */
    private record Login(String origin, Authenticator authenticator, List<String> literals) {
        static Login of(Authenticator authenticator, RequestSecrets plain) {
            return new Login(plain.url().host() + ":" + plain.url().port(), authenticator, plain.credentials());
        }
    }

    private final Map<Object, ConfigException> refused = new ConcurrentHashMap<>();
    private final Set<Authenticator> accepted = ConcurrentHashMap.newKeySet();

    void throwIfRefused(Authenticator authenticator, Supplier<RequestSecrets> plain) {
        if (refused.isEmpty()) {
            return;
        }
        RequestSecrets request = plain.get();
        ConfigException earlier =
                refused.getOrDefault(Login.of(authenticator, request), refused.get(List.of(authenticator, request)));
        if (earlier != null) {
            throw new ConfigException(String.valueOf(earlier.getMessage()), earlier);
        }
    }

    void noteAccepted(Authenticator authenticator) {
        accepted.add(authenticator);
    }

    /** A 403 is about one resource, and so is a 401 for credentials that have worked elsewhere. Other streams still ask. */
    ConfigException note(
            ConfigException failure,
            Response answer,
            Authenticator authenticator,
            RequestSecrets plain,
            boolean authorized) {
        Login login = Login.of(authenticator, plain);
        boolean wrongLogin = answer.status() == HttpURLConnection.HTTP_UNAUTHORIZED
                && (authorized || !login.literals().isEmpty())
                && !accepted.contains(authenticator)
                && !ABOUT_THE_RESOURCE
                        .matcher(Outcome.complaint(answer)
                                + answer.header("WWW-Authenticate").orElse(""))
                        .find();
        refused.put(wrongLogin ? login : List.of(authenticator, plain), failure);
        return failure;
    }
}
