package dev.singer4j.cli;

import dev.singer4j.config.Config;
import dev.singer4j.config.ConfigSources;
import dev.singer4j.config.Setting;
import dev.singer4j.config.Variables;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** What every executable shares: its flags, settings, logging and exit codes. Authors extend a tap or a target. */
public abstract class Connector {
    private static final Flag CONFIG = new Flag(
            List.of("--config", "-c"),
            "FILE",
            "Settings as JSON or YAML, or ENV for environment variables. Repeatable; the later wins.");
    private static final Flag ABOUT = new Flag("--about", "", "Describe the settings and capabilities.");
    private static final Flag FORMAT = new Flag("--format", "FORMAT", "For --about: text, json or markdown.");
    private final String name;
    private final String description;
    private final List<Setting<?>> settings;

    /**
     * Joins a connector's own settings with those of its kind.
     *
     * @hidden
     */
    protected Connector(String name, String description, List<Setting<?>> own, List<Setting<?>> shared) {
        this.name = name;
        this.description = description;
        // A connector's own declaration of a key takes the place of the shared one.
        Map<String, Setting<?>> byKey = new LinkedHashMap<>();
        Stream.concat(own.stream(), shared.stream()).forEach(setting -> byKey.putIfAbsent(setting.key(), setting));
        this.settings = List.copyOf(byKey.values());
    }

    /** The executable's name, which also starts the names of its environment variables. */
    public final String name() {
        return name;
    }

    /** Its own settings, and those of every tap or target. */
    public final List<Setting<?>> settings() {
        return settings;
    }

    /**
     * The flags beyond those that every executable has.
     *
     * @hidden
     */
    protected abstract List<Flag> flags();

    /**
     * The capabilities that {@code --about} lists, in Meltano's words.
     *
     * @hidden
     */
    protected abstract List<String> capabilities();

    /** Whether <code>${NAME}</code> in a setting stands for that environment variable. */
    protected boolean readsVariables() {
        return false;
    }

    /**
     * Does the work, unless a shared flag such as {@code --help} has answered.
     *
     * @hidden
     */
    protected abstract void execute(Invocation invocation);

    /** Runs as this process's main program, and exits. */
    public final void launch(String... args) {
        System.exit(run(Console.system(), args));
    }

    /** Runs once, and returns the exit code: 0 on success, 2 for wrong flags, else 1. */
    public final int run(Console console, String... args) {
        Log log = new Log(name, console.err(), console.terminal());
        return Program.exitCode(log, 1, () -> {
            List<Flag> flags = new ArrayList<>(List.of(CONFIG));
            flags.addAll(flags());
            flags.addAll(List.of(ABOUT, FORMAT, Program.DEBUG, Program.VERSION, Program.HELP));
            dispatch(new Arguments(name, description, "", flags, args), console, log);
            return 0;
        });
    }

    private void dispatch(Arguments arguments, Console console, Log log) {
        Map<String, String> environment = console.environment();
        Program.setLevel(name, arguments, environment, log);
        if (arguments.has(Program.HELP)) {
            console.print(arguments.usage());
        } else if (arguments.has(Program.VERSION)) {
            console.print(Program.versionLine(name, getClass()));
        } else if (arguments.has(ABOUT)) {
            About about = new About(
                    name,
                    description,
                    Program.version(getClass()),
                    Program.version(Connector.class),
                    capabilities(),
                    settings);
            console.print(about.render(arguments.value(FORMAT).orElse("text")));
        } else {
            execute(new Invocation(
                    arguments,
                    console,
                    log,
                    () -> configure(
                            ConfigSources.gather(name, settings, arguments.values(CONFIG), environment),
                            environment,
                            log)));
        }
    }

    private Config configure(ObjectNode given, Map<String, String> environment, Log log) {
        Variables variables = new Variables(environment);
        ObjectNode filled = readsVariables() ? (ObjectNode) variables.fill(given, "") : given;
        variables.used().forEach(log::hide);
        return Config.of(settings, filled);
    }
}
