package dev.singer4j.cli;

import java.util.List;
import java.util.Optional;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** A parsed command line. */
public final class Arguments {
    /** The flags are wrong, which exits with 2. */
    public static final class UsageException extends RuntimeException {
        public UsageException(String message) {
            super(message);
        }
    }

    private final CommandLine commandLine;
    private final CommandLine.ParseResult result;

    Arguments(String name, String description, List<Flag> flags, String[] args) {
        CommandSpec spec = CommandSpec.create().name(name);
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

    String usage() {
        return commandLine.getUsageMessage(CommandLine.Help.Ansi.OFF).stripTrailing();
    }
}
