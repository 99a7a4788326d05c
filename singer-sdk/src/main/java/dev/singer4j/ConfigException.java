package dev.singer4j;

/** A setting, catalog or state file is wrong, or does not suit the destination. */
public final class ConfigException extends SingerException {
    public ConfigException(String message) {
        super(message, null);
    }

    public ConfigException(String message, Throwable cause) {
        super(message, cause);
    }
}
