package dev.singer4j;

/** Going on would lose, double or change a record. */
public final class DataException extends SingerException {
    public DataException(String message) {
        super(message, null);
    }

    public DataException(String message, Throwable cause) {
        super(message, cause);
    }
}
