package dev.singer4j.cli;

import dev.singer4j.config.ConfigSources;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntSupplier;

/** What every executable does alike, be it a connector or a set of commands. */
final class Program {
    static final Flag DEBUG = new Flag("--debug", "", "Log more, with stack traces.");
    static final Flag VERSION = new Flag("--version", "", "Print the version.");
    static final Flag HELP = new Flag(List.of("--help", "-h"), "", "Print this help.");

    private Program() {}

    /** Runs the program, and reports a failure as one sentence. */
    static int exitCode(Log log, int onFailure, IntSupplier program) {
        try {
            return program.getAsInt();
        } catch (Arguments.UsageException e) {
            log.error(e.getMessage() + "; --help lists the flags.");
            return 2;
        } catch (RuntimeException | Error e) {
            log.error(log.describe(e));
            log.stackTrace(e);
            return onFailure;
        }
    }

    static void setLevel(String name, Arguments arguments, Map<String, String> environment, Log log) {
        String level = environment.getOrDefault(
                ConfigSources.variableName(name, "loglevel"), environment.getOrDefault("LOGLEVEL", ""));
        log.setLevel(arguments.has(DEBUG) ? "debug" : level.isBlank() ? "info" : level);
    }

    static String versionLine(String name, Class<?> main) {
        return name + " v" + version(main) + ", singer4j v" + version(Program.class);
    }

    static String version(Class<?> type) {
        return Objects.requireNonNullElse(type.getPackage().getImplementationVersion(), "unreleased");
    }
}
