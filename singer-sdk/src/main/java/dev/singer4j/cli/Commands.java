package dev.singer4j.cli;

import dev.singer4j.config.Spelling;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * An executable whose first word picks a command.
 *
 * @param failureCode the exit code when a command throws
 * @hidden
 */
public record Commands(String name, String description, int failureCode, List<Command> commands) {

    /**
     * Does a command's work, and returns the exit code.
     *
     * @hidden
     */
    public interface Action {
        int run(Arguments arguments, Console console, Log log);
    }

    /**
     * {@code operands} names what may follow the flags, and is empty if nothing may.
     *
     * @hidden
     */
    public record Command(String name, String operands, String description, List<Flag> flags, Action action) {}

    /** Runs once, and returns the exit code. */
    public int run(Console console, String... args) {
        Log log = new Log(name, console.err(), console.terminal());
        return Program.exitCode(log, failureCode, () -> dispatch(console, log, args));
    }

    private int dispatch(Console console, Log log, String[] args) {
        String word = args.length == 0 ? "" : args[0];
        if (Program.HELP.names().contains(word) || Program.VERSION.names().contains(word)) {
            console.print(Program.HELP.names().contains(word) ? usage() : Program.versionLine(name, Commands.class));
            return 0;
        }
        List<String> names = commands.stream().map(Command::name).toList();
        if (!names.contains(word)) {
            throw new Arguments.UsageException("The first word must be one of " + String.join(", ", names)
                    + Spelling.closest(word, names)
                            .map(close -> " (did you mean '" + close + "'?)")
                            .orElse(""));
        }
        Command command = commands.get(names.indexOf(word));
        List<Flag> flags = Stream.concat(command.flags().stream(), Stream.of(Program.DEBUG, Program.HELP))
                .toList();
        Arguments arguments = new Arguments(
                name + " " + word,
                command.description(),
                command.operands(),
                flags,
                Arrays.copyOfRange(args, 1, args.length));
        Program.setLevel(name, arguments, console.environment(), log);
        if (arguments.has(Program.HELP)) {
            console.print(arguments.usage());
            return 0;
        }
        return command.action().run(arguments, console, log);
    }

    private String usage() {
        StringBuilder text = new StringBuilder("Usage: " + name + " COMMAND [OPTIONS]\n" + description + "\n");
        commands.forEach(command -> text.append("\n  %-11s %s".formatted(command.name(), command.description())));
        return text + "\n\n" + name + " COMMAND --help lists a command's flags, and --version prints the version.";
    }
}
