package dev.singer4j.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Instant;
import java.util.function.Supplier;
import okhttp3.Credentials;

/** Adds credentials to a request. They are masked in logs, and go only to the base URL's origin. Any thread may call it. */
@FunctionalInterface
public interface Authenticator {
    /** A copy of the request with the credentials. Called before each try. */
    Request authorize(Request request);

    /** Called once when a request that it authorized gets a 401. Returns whether there are newer credentials to repeat it with. */
    default boolean refresh(Request refused) {
        return false;
    }

    /** Adds nothing. */
    static Authenticator none() {
        return request -> request;
    }

    /** An API key in a header. */
    static Authenticator header(String name, String value) {
        return request -> request.withHeader(name, value);
    }

    /** An API key in the query. */
    static Authenticator query(String name, String value) {
        return request -> request.withQuery(name, value);
    }

    /** A token that never changes, in the {@code Authorization} header. */
    static Authenticator bearer(String token) {
        return header("Authorization", "Bearer " + token);
    }

    /** A bearer token that {@code renewal} replaces when the server stops accepting it. {@link OAuth2} makes the usual ones. */
    static Authenticator bearer(String token, Supplier<String> renewal) {
        return new RenewedBearer(
                new RenewedBearer.Token(token, Instant.MAX), () -> new RenewedBearer.Token(renewal.get(), Instant.MAX));
    }

    /** HTTP Basic authentication, in UTF-8. */
    static Authenticator basic(String user, String password) {
        return header("Authorization", Credentials.basic(user, password, UTF_8));
    }
}
