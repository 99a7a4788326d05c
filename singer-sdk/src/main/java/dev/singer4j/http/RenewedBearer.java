package dev.singer4j.http;

import dev.singer4j.ConfigException;
import java.time.Instant;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A bearer token that is replaced when it expires or is refused: once, however many threads notice. */
final class RenewedBearer implements Authenticator {
    record Token(String value, Instant renewAt) {
        static final Token NONE = new Token("", Instant.MIN);
    }

    private final Supplier<Token> renewal;
    private Token token;
    private @Nullable ConfigException refusal;

    RenewedBearer(Token first, Supplier<Token> renewal) {
        this.token = first;
        this.renewal = renewal;
    }

    @Override
    public synchronized Request authorize(Request request) {
        if (Instant.now().isAfter(token.renewAt())) {
            renew();
        }
        return Authenticator.bearer(token.value()).authorize(request);
    }

    @Override
    public synchronized boolean refresh(Request refused) {
        if (Authenticator.bearer(token.value()).authorize(refused).equals(refused)) {
            renew();
        }
        return true;
    }

    /** A server that has refused is not asked again, since that could lock the account. */
    private void renew() {
        if (refusal != null) {
            throw new ConfigException(String.valueOf(refusal.getMessage()), refusal);
        }
        try {
            token = renewal.get();
        } catch (ConfigException e) {
            refusal = e;
            throw e;
        }
    }
}
