package dev.singer4j.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import okhttp3.Credentials;

/** Adds credentials to a request. They are masked in logs, and go only to the base URL's origin. */
@FunctionalInterface
public interface Authenticator {
    Request authorize(Request request);

    /** Called once when a request gets a 401. Returns whether there are new credentials to repeat it with. */
    default boolean refresh() {
        return false;
    }

    static Authenticator none() {
        return request -> request;
    }

    static Authenticator header(String name, String value) {
        return request -> request.withHeader(name, value);
    }

    static Authenticator bearer(String token) {
        return header("Authorization", "Bearer " + token);
    }

    /** A bearer token that {@code renewal} replaces when the server stops accepting it. */
    static Authenticator bearer(String token, Supplier<String> renewal) {
        AtomicReference<Authenticator> current = new AtomicReference<>(bearer(token));
        return new Authenticator() {
            @Override
            public Request authorize(Request request) {
                return requireNonNull(current.get()).authorize(request);
            }

            @Override
            public boolean refresh() {
                current.set(bearer(renewal.get()));
                return true;
            }
        };
    }

    static Authenticator basic(String user, String password) {
        return header("Authorization", Credentials.basic(user, password, UTF_8));
    }
}
