package dev.singer4j.check;

import dev.singer4j.ExternalException;
import dev.singer4j.cli.Arguments;
import dev.singer4j.cli.Commands;
import dev.singer4j.cli.Console;
import dev.singer4j.cli.Flag;
import dev.singer4j.state.StateFile;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The {@code singer-check} executable. */
final class CheckCommand {
    private static final Flag STRICT = new Flag("--strict", "", "Fail on warnings too.");
    private static final Flag WAIVE =
            new Flag("--waive", "IDS", "Rules not to fail on, such as key.unique,http.*. Repeatable.");
    private static final Flag ONLY = new Flag("--only", "IDS", "Try only these rules. Repeatable.");
    private static final Flag FORMAT = new Flag("--format", "FORMAT", "What to print: text, json, junit or html.");
    private static final Flag REPORT =
            new Flag("--report", "FILE", "Also write a .json, .xml, .html or .txt file. Repeatable.");
    private static final Flag STATE = new Flag("--state", "FILE", "The state that the tap was resumed from.");
    private static final Flag CONFIG = new Flag(List.of("--config", "-c"), "FILE", "The connector's config.");
    private static final Flag SECRET =
            new Flag("--secret", "KEY", "A setting that is secret, though its name does not say so. Repeatable.");
    private static final Flag TIMEOUT = new Flag("--timeout", "SECONDS", "The time limit of each run (60).");
    private static final Flag CATALOG =
            new Flag("--catalog", "FILE", "Run with this catalog, instead of with every stream selected.");
    private static final Flag PROXY = new Flag(
            "--proxy-setting", "KEY", "Route the base URL in this setting through a proxy that injects faults.");
    private static final Flag MAX_RECORDS =
            new Flag("--max-records", "N", "The record limit of each run (" + TapCheck.RECORD_LIMIT + ").");
    private static final Flag READ_BACK = new Flag(
            "--read-back",
            "WHERE",
            "A JDBC URL, a folder of JSON Lines, or a shell command that prints the rows of table $1 as JSON Lines.");

    private static final Commands COMMANDS = new Commands(
            "singer-check",
            "Tests any Singer tap or target as a black box.",
            2,
            List.of(
                    command(
                            "stream",
                            "[FILE]",
                            "Check a tap's output, from a file or stdin.",
                            List.of(STATE),
                            CheckCommand::stream),
                    command(
                            "tap",
                            "-- COMMAND...",
                            "Run a tap, and check what it does.",
                            List.of(CONFIG, CATALOG, PROXY, SECRET, TIMEOUT, MAX_RECORDS),
                            (arguments, console) -> run(tap(arguments), arguments)),
                    command(
                            "target",
                            "-- COMMAND...",
                            "Load generated streams with a target, and check what it does.",
                            List.of(CONFIG, READ_BACK, SECRET, TIMEOUT),
                            (arguments, console) -> run(target(arguments), arguments)),
                    new Commands.Command(
                            "rules",
                            "",
                            "List the rules, as a Markdown table.",
                            List.of(),
                            (arguments, console, log) -> {
                                console.print("| Rule | Worst level | Holds when |\n|---|---|---|");
                                Stream.of(Rule.values())
                                        .forEach(rule -> console.print("| `" + rule.id + "` | " + rule.level.word()
                                                + " | " + rule.title + " |"));
                                return 0;
                            })));

    private CheckCommand() {}

    public static void main(String[] args) {
        System.exit(COMMANDS.run(Console.system(), args));
    }

    private static Commands.Command command(
            String name,
            String operands,
            String description,
            List<Flag> own,
            BiFunction<Arguments, Console, Report> check) {
        List<Flag> flags = Stream.concat(own.stream(), Stream.of(STRICT, WAIVE, ONLY, FORMAT, REPORT))
                .toList();
        return new Commands.Command(name, operands, description, flags, (arguments, console, log) -> {
            ReportFormat format = ReportFormat.named(arguments.value(FORMAT).orElse("text"))
                    .orElseThrow(() -> new Arguments.UsageException("--format must be text, json, junit or html"));
            Map<Path, ReportFormat> files = new LinkedHashMap<>();
            arguments
                    .values(REPORT)
                    .forEach(file -> files.put(
                            Path.of(file),
                            ReportFormat.named(file.substring(file.lastIndexOf('.') + 1))
                                    .orElseThrow(() -> new Arguments.UsageException(
                                            "The name after --report must end in .json, .xml, .html or .txt"))));
            Report report = check.apply(arguments, console);
            console.print(format.render(report));
            files.forEach((file, kind) -> write(file, kind.render(report)));
            return report.passed() ? 0 : 1;
        });
    }

    private static void write(Path file, String text) {
        try {
            Files.writeString(file, text + "\n");
        } catch (IOException e) {
            throw ExternalException.of("write the report " + file, e);
        }
    }

    private static Report run(Check check, Arguments arguments) {
        if (arguments.has(ONLY)) {
            check.only(ids(arguments, ONLY));
        }
        return (arguments.has(STRICT) ? check.strict() : check)
                .waive(ids(arguments, WAIVE))
                .run();
    }

    private static String[] ids(Arguments arguments, Flag flag) {
        return arguments.values(flag).stream()
                .flatMap(Pattern.compile(",")::splitAsStream)
                .toArray(String[]::new);
    }

    private static Report stream(Arguments arguments, Console console) {
        if (arguments.operands().size() > 1) {
            throw new Arguments.UsageException("Give one file at most");
        }
        Optional<String> file = arguments.operands().stream().findFirst().filter(name -> !name.equals("-"));
        try (InputStream in = file.isPresent() ? new FileInputStream(file.get()) : console.in()) {
            StreamCheck check = new StreamCheck(file.orElse("stdin"), in);
            arguments.value(STATE).map(Path::of).map(StateFile::read).ifPresent(check::resumedFrom);
            return run(check, arguments);
        } catch (IOException e) {
            throw ExternalException.of("read the input", e);
        }
    }

    private static Launch launch(Arguments arguments) {
        if (arguments.operands().isEmpty()) {
            throw new Arguments.UsageException("Give the connector's command after --");
        }
        if (arguments.operands().contains("--config")) {
            throw new Arguments.UsageException("Give --config before --, so that the config's secrets can be masked");
        }
        return new Launch(
                arguments.operands(),
                arguments.value(CONFIG).map(Path::of),
                Path.of(""),
                arguments.values(SECRET),
                Duration.ofSeconds(arguments.number(TIMEOUT, 1, 86_400, 60)));
    }

    private static Check tap(Arguments arguments) {
        TapCheck check = new TapCheck(launch(arguments))
                .recordLimit(arguments.number(MAX_RECORDS, 1, Integer.MAX_VALUE, TapCheck.RECORD_LIMIT));
        arguments.value(CATALOG).map(Path::of).ifPresent(check::catalog);
        arguments.value(PROXY).ifPresent(check::proxySetting);
        return check;
    }

    private static Check target(Arguments arguments) {
        TargetCheck check = new TargetCheck(launch(arguments));
        arguments.value(READ_BACK).map(CheckCommand::readBack).ifPresent(check::readBack);
        return check;
    }

    private static ReadBack readBack(String where) {
        if (where.startsWith("jdbc:")) {
            return ReadBack.jdbc(where);
        }
        if (where.contains("$1") || where.contains("${1")) {
            return ReadBack.command(where);
        }
        if (where.contains("://")
                || Files.isRegularFile(Path.of(where))
                || (where.contains(" ") && !Files.isDirectory(Path.of(where)))) {
            throw new Arguments.UsageException(
                    "--read-back takes a URL that starts with jdbc:, a folder, or a command that uses $1");
        }
        return ReadBack.folder(Path.of(where));
    }
}
