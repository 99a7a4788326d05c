package dev.singer4j;

/** The input is not a whole, well-formed Singer stream. */
public final class ProtocolException extends SingerException {
    public ProtocolException(String message) {
        super(message, null);
    }

    public ProtocolException(String message, Throwable cause) {
        super(message, cause);
    }
}
