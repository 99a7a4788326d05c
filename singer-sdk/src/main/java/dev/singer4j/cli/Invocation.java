package dev.singer4j.cli;

import dev.singer4j.config.Config;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One run of a connector from the command line.
 *
 * @hidden
 */
public final class Invocation {
    private final Arguments arguments;
    private final Console console;
    private final Log log;
    private final Supplier<Config> configLoader;
    private @Nullable Config config;

    Invocation(Arguments arguments, Console console, Log log, Supplier<Config> configLoader) {
        this.arguments = arguments;
        this.console = console;
        this.log = log;
        this.configLoader = configLoader;
    }

    public Arguments arguments() {
        return arguments;
    }

    public Console console() {
        return console;
    }

    public Log log() {
        return log;
    }

    /** The checked settings. Their secrets are masked in the log from here on. */
    public Config config() {
        if (config == null) {
            config = configLoader.get();
            config.secrets().forEach(log::hide);
        }
        return config;
    }
}
