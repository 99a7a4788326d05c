package dev.singer4j.runner;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.singer4j.ExternalException;
import dev.singer4j.cli.Arguments;
import dev.singer4j.cli.Commands;
import dev.singer4j.cli.Console;
import dev.singer4j.cli.Flag;
import dev.singer4j.cli.Log;
import dev.singer4j.internal.ChildProcess;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The commands that get a user started. */
final class Scaffolding {
    private static final String ARCHETYPE_PLUGIN = "org.apache.maven.plugins:maven-archetype-plugin:3.4.1:generate";
    private static final Flag GROUP = new Flag("--group", "GROUP", "The Maven group and Java package (com.example).");

    static final Commands.Command INIT =
            new Commands.Command("init", "", "Write a singer.yml to start from.", List.of(), Scaffolding::init);
    static final Commands.Command NEW = new Commands.Command(
            "new", "tap|target NAME", "Start a connector project, with Maven.", List.of(GROUP), Scaffolding::generate);
    static final Commands.Command COMPLETION = new Commands.Command(
            "completion",
            "[bash|zsh]",
            "Print shell completion, for source <(singer completion).",
            List.of(),
            Scaffolding::completion);

    private Scaffolding() {}

    private static int init(Arguments arguments, Console console, Log log) {
        try (InputStream template = requireNonNull(Scaffolding.class.getResourceAsStream("singer.yml"))) {
            Files.copy(template, Path.of("singer.yml"));
        } catch (IOException e) {
            throw ExternalException.of("write singer.yml", e);
        }
        console.print("Wrote singer.yml. Try: singer run");
        return 0;
    }

    private static int generate(Arguments arguments, Console console, Log log) {
        List<String> words = arguments.operands();
        if (words.size() != 2
                || !words.get(0).matches("tap|target")
                || !words.get(1).matches("[a-z][a-z0-9-]*")) {
            throw new Arguments.UsageException("Give tap or target, and a name in lower case such as tap-shop");
        }
        String className = Pattern.compile("(?:^|-+)(\\w)")
                .matcher(words.get(1).replaceFirst("^(tap|target)-(?=[a-z])", "") + "-" + words.get(0))
                .replaceAll(word -> word.group(1).toUpperCase(Locale.ROOT));
        List<String> output = Collections.synchronizedList(new ArrayList<>());
        ChildProcess maven = new ChildProcess(
                List.of(
                        "mvn",
                        "--batch-mode",
                        "--quiet",
                        ARCHETYPE_PLUGIN,
                        "-DarchetypeCatalog=local",
                        "-DarchetypeGroupId=dev.singer4j",
                        "-DarchetypeArtifactId=singer-" + words.get(0) + "-archetype",
                        "-DarchetypeVersion=" + Singer.class.getPackage().getImplementationVersion(),
                        "-DgroupId=" + arguments.value(GROUP).orElse("com.example"),
                        "-DartifactId=" + words.get(1),
                        "-DclassName=" + className),
                Path.of(""),
                Map.of(),
                output::add);
        try (maven) {
            maven.closeStdin();
            ChildProcess.readLines(maven.stdout(), 1 << 20, output::add);
            maven.await();
        }
        if (maven.await() != 0) {
            throw new ExternalException(
                    "Maven could not make the project; it needs mvn on the PATH, and mvn install in the singer4j checkout. It said: "
                            + output.stream()
                                    .map(line -> line.replaceAll("\\e\\[\\d*m", ""))
                                    .filter(line -> !line.isBlank())
                                    .findFirst()
                                    .orElse("nothing"));
        }
        console.print("Wrote " + words.get(1) + ". Try: cd " + words.get(1) + " && mvn package");
        return 0;
    }

    private static int completion(Arguments arguments, Console console, Log log) {
        if (!List.of("bash", "zsh").containsAll(arguments.operands())) {
            throw new Arguments.UsageException("The shell must be bash or zsh");
        }
        List<Commands.Command> commands = Singer.commands().commands();
        String cases = commands.stream()
                .map(command -> {
                    Stream<String> flags =
                            command.flags().stream().map(flag -> flag.names().get(0));
                    Stream<String> words = Pattern.compile("\\b[a-z]+")
                            .matcher(command.operands())
                            .results()
                            .map(java.util.regex.MatchResult::group);
                    return "    " + command.name() + ") words=\""
                            + Stream.concat(words, flags).collect(joining(" ")) + " --help"
                            + (command.operands().contains("[NAME") ? " $(_singer_pipelines)" : "") + "\" ;;";
                })
                .collect(joining("\n"));
        console.print(
                """
                [ -n "$ZSH_VERSION" ] && autoload -U +X bashcompinit && bashcompinit
                _singer_pipelines() {
                  awk '/^[^ #]/ { inside = /^pipelines:/; next } inside && match($0, /^ +[A-Za-z0-9_.-]+:/) {
                    indent = match($0, /[^ ]/); if (!first) first = indent; if (indent == first) { sub(/:.*/, ""); print $1 } }' singer.yml 2>/dev/null
                }
                _singer() {
                  local words="%s --help --version"
                  [ "$COMP_CWORD" -gt 1 ] && case ${COMP_WORDS[1]} in
                %s
                  esac
                  COMPREPLY=($(compgen -W "$words" -- "${COMP_WORDS[COMP_CWORD]}"))
                }
                complete -o default -F _singer singer""".formatted(commands.stream().map(Commands.Command::name).collect(joining(" ")), cases));
        return 0;
    }
}
