package dev.singer4j.cli;

import dev.singer4j.config.ConfigSources;
import dev.singer4j.config.Setting;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** What every executable shares: its flags, settings, logging and exit codes. Authors extend a tap or a target. */
public abstract class Connector {
    private static final Flag CONFIG = new Flag(
            List.of("--config", "-c"),
            "FILE",
            "Settings as JSON, or ENV for environment variables. Repeatable; the later wins.");
    private static final Flag ABOUT = new Flag("--about", "", "Describe the settings and capabilities.");
    private static final Flag FORMAT = new Flag("--format", "FORMAT", "For --about: text, json or markdown.");
    private static final Flag DEBUG = new Flag("--debug", "", "Log more, with stack traces.");
    private static final Flag VERSION = new Flag("--version", "", "Print the version.");
    private static final Flag HELP = new Flag(List.of("--help", "-h"), "", "Print this help.");

    private final String name;
    private final String description;
    private final List<Setting<?>> settings;

    protected Connector(String name, String description, List<Setting<?>> own, List<Setting<?>> shared) {
        this.name = name;
        this.description = description;
        // A connector's own declaration of a key takes the place of the shared one.
        Map<String, Setting<?>> byKey = new LinkedHashMap<>();
        Stream.concat(own.stream(), shared.stream()).forEach(setting -> byKey.putIfAbsent(setting.key(), setting));
        this.settings = List.copyOf(byKey.values());
    }

    public final String name() {
        return name;
    }

    public final List<Setting<?>> settings() {
        return settings;
    }

    /** The flags beyond those that every executable has. */
    protected abstract List<Flag> flags();

    /** The capabilities that {@code --about} lists, in Meltano's words. */
    protected abstract List<String> capabilities();

    protected abstract void execute(Invocation invocation);

    /** Runs as this process's main program, and exits. */
    public final void launch(String... args) {
        // Spares picocli from loading classes for converters that no flag uses.
        System.setProperty("picocli.converters.excludes", "java.sql.*,java.time.*");
        System.exit(run(Console.system(), args));
    }

    /** Runs once, and returns the exit code: 0 on success, 2 for wrong flags, else 1. */
    public final int run(Console console, String... args) {
        Log log = new Log(name, console.err(), console.terminal());
        try {
            List<Flag> flags = new ArrayList<>(List.of(CONFIG));
            flags.addAll(flags());
            flags.addAll(List.of(ABOUT, FORMAT, DEBUG, VERSION, HELP));
            dispatch(new Arguments(name, description, flags, args), console, log);
            return 0;
        } catch (Arguments.UsageException e) {
            log.error(e.getMessage() + "; --help lists the flags.");
            return 2;
        } catch (RuntimeException | Error e) {
            log.error(log.describe(e));
            log.stackTrace(e);
            return 1;
        }
    }

    private void dispatch(Arguments arguments, Console console, Log log) {
        Map<String, String> environment = console.environment();
        String level = environment.getOrDefault(
                ConfigSources.variableName(name, "loglevel"), environment.getOrDefault("LOGLEVEL", ""));
        log.setLevel(arguments.has(DEBUG) ? "debug" : level.isBlank() ? "info" : level);
        if (arguments.has(HELP)) {
            console.print(arguments.usage());
        } else if (arguments.has(VERSION)) {
            console.print(name + " v" + version(getClass()) + ", singer4j v" + version(Connector.class));
        } else if (arguments.has(ABOUT)) {
            About about = new About(
                    name, description, version(getClass()), version(Connector.class), capabilities(), settings);
            console.print(about.render(arguments.value(FORMAT).orElse("text")));
        } else {
            execute(new Invocation(
                    arguments,
                    console,
                    log,
                    () -> ConfigSources.load(name, settings, arguments.values(CONFIG), environment)));
        }
    }

    private static String version(Class<?> type) {
        return Objects.requireNonNullElse(type.getPackage().getImplementationVersion(), "unreleased");
    }
}
