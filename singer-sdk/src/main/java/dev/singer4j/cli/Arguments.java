package dev.singer4j.cli;

import java.util.List;
import java.util.Optional;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * A parsed command line.
 *
 * @hidden
 */
public final class Arguments {
    /**
     * The flags are wrong, which exits with 2.
     *
     * @hidden
     */
    public static final class UsageException extends RuntimeException {
        public UsageException(String message) {
            super(message);
        }
    }

    private final CommandLine commandLine;
    private final CommandLine.ParseResult result;

    /** {@code operands} names what may follow the flags, and is empty if nothing may. */
    Arguments(String name, String description, String operands, List<Flag> flags, String[] args) {
        CommandSpec spec = CommandSpec.create().name(name);
        if (!operands.isEmpty()) {
            spec.addPositional(CommandLine.Model.PositionalParamSpec.builder()
                    .type(String[].class)
                    .arity("0..*")
                    .hidden(true)
                    .build());
            spec.usageMessage().customSynopsis(name + " [OPTIONS] " + operands);
        }
        spec.usageMessage()
                .description(description)
                .sortOptions(false)
                .abbreviateSynopsis(true)
                .width(100);
        for (Flag flag : flags) {
            String arity = flag.label().isEmpty() ? "0" : flag.label().startsWith("[") ? "0..1" : "1";
            OptionSpec.Builder option = OptionSpec.builder(flag.names().toArray(String[]::new))
                    .description(flag.description())
                    .arity(arity);
            if (!flag.label().isEmpty()) {
                option.type(String.class)
                        .paramLabel(flag.label().replace("[", "").replace("]", ""));
            }
            spec.addOption(option.build());
        }
        commandLine = new CommandLine(spec).setExpandAtFiles(false).setOverwrittenOptionsAllowed(true);
        try {
            result = commandLine.parseArgs(args);
        } catch (CommandLine.ParameterException e) {
            throw new UsageException(String.valueOf(e.getMessage()));
        }
    }

    public boolean has(Flag flag) {
        return result.hasMatchedOption(flag.names().get(0));
    }

    /** The value of a flag that may be given only once. */
    public Optional<String> value(Flag flag) {
        List<String> values = values(flag);
        if (values.size() > 1) {
            throw new UsageException(flag.names().get(0) + " may be given only once");
        }
        return values.stream().findFirst();
    }

    public List<String> values(Flag flag) {
        return has(flag) ? result.matchedOption(flag.names().get(0)).stringValues() : List.of();
    }

    /** The value of a flag that takes a whole number, or else {@code fallback}. */
    public int number(Flag flag, int min, int max, int fallback) {
        String text = value(flag).orElse(String.valueOf(fallback));
        if (!text.matches("\\d{1,10}") || Long.parseLong(text) < min || Long.parseLong(text) > max) {
            throw new UsageException(flag.names().get(0) + " must be a whole number from " + min + " to " + max);
        }
        return Integer.parseInt(text);
    }

    /** The words that are not flags, and all those after {@code --}. */
    public List<String> operands() {
        return result.hasMatchedPositional(0) ? result.matchedPositional(0).stringValues() : List.of();
    }

    String usage() {
        return commandLine.getUsageMessage(CommandLine.Help.Ansi.OFF).stripTrailing();
    }
}
