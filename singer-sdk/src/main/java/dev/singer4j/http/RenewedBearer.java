package dev.singer4j.http;

import java.time.Instant;
import java.util.function.Supplier;

/** A bearer token that is replaced when it expires or is refused: once, however many threads notice. */
final class RenewedBearer implements Authenticator {
    record Token(String value, Instant renewAt) {
        static final Token NONE = new Token("", Instant.MIN);
    }

    private final Supplier<Token> renewal;
    private Token token;

    RenewedBearer(Token first, Supplier<Token> renewal) {
        this.token = first;
        this.renewal = renewal;
    }

    @Override
    public synchronized Request authorize(Request request) {
        if (Instant.now().isAfter(token.renewAt())) {
            token = renewal.get();
        }
        return Authenticator.bearer(token.value()).authorize(request);
    }

    @Override
    public synchronized boolean refresh(Request refused) {
        if (Authenticator.bearer(token.value()).authorize(refused).equals(refused)) {
            token = renewal.get();
        }
        return true;
    }
}
