package dev.singer4j.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.singer4j.SingerException;
import dev.singer4j.protocol.Json;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URLEncoder;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.regex.Pattern;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** A connector's stderr. Every line is cleared of secrets. Safe for use by several threads. */
public final class Log {
    private enum Level {
        DEBUG,
        INFO,
        WARNING,
        ERROR
    }

    /** A shorter secret is masked only as a whole word, since it may well occur inside others. */
    private static final int DISTINCTIVE_LENGTH = 8;

    private static final Pattern LINE_BREAKS = Pattern.compile("((?<!\\s)\\s*)?[\\p{Cc}&&[^\\t]]+\\s*");

    /** A name from the source could otherwise send escape codes to the terminal. */
    private static final Pattern CONTROLS = Pattern.compile("[\\p{Cc}&&[^\\t\\n]]");

    static final String OUT_OF_MEMORY = "Ran out of memory; allow more with SINGER_JAVA_OPTS=-Xmx4g or the like.";

    private final String name;
    private final Output output;

    /** Whether this is the program's own log, which alone shows progress and metrics. */
    private final boolean own;

    /** What a program's log shares with those of the connectors inside it. */
    private static final class Output {
        final PrintStream err;
        final boolean terminal;
        final Map<String, Pattern> secrets = new ConcurrentSkipListMap<>(
                Comparator.comparingInt(String::length).reversed().thenComparing(Comparator.naturalOrder()));
        volatile Level threshold = Level.INFO;
        private boolean showsProgress;

        Output(PrintStream err, boolean terminal) {
            this.err = err;
            this.terminal = terminal;
        }

        synchronized void print(String text, boolean progress) {
            err.print((showsProgress || progress ? "\r\033[K" : "")
                    + CONTROLS.matcher(text).replaceAll(" "));
            showsProgress = progress;
        }
    }

    /** Each line carries the name. A terminal gets progress in place of {@code METRIC} lines. */
    public Log(String name, PrintStream err, boolean terminal) {
        this(name, new Output(err, terminal), true);
    }

    private Log(String name, Output output, boolean own) {
        this.name = name;
        this.output = output;
        this.own = own;
    }

    /**
     * The log of a connector that runs inside this program. It shares the secrets and the level.
     *
     * @hidden
     */
    public Log of(String connector) {
        return new Log(connector, output, false);
    }

    /**
     * Takes the progress off the terminal, before something else is printed there.
     *
     * @hidden
     */
    public void endProgress() {
        output.print("", false);
    }

    void setLevel(String word) {
        for (Level level : Level.values()) {
            if (level.name().startsWith(word.toUpperCase(Locale.ROOT))) {
                output.threshold = level;
            }
        }
    }

    /** Masks a secret from now on, such as a token obtained during the run. */
    public void hide(String secret) {
        if (!secret.isBlank() && !output.secrets.containsKey(secret)) {
            String forms = spellings(secret).stream().map(Pattern::quote).collect(joining("|"));
            output.secrets.put(
                    secret,
                    Pattern.compile(
                            secret.length() < DISTINCTIVE_LENGTH ? "(?<![\\w-])(?:" + forms + ")(?![\\w-])" : forms));
        }
    }

    /**
     * How a secret may appear in output: plain, in a URL, or in JSON.
     *
     * @hidden
     */
    public static List<String> spellings(String secret) {
        String quoted = Json.text(StringNode.valueOf(secret));
        return List.of(secret.strip(), URLEncoder.encode(secret, UTF_8), quoted.substring(1, quoted.length() - 1));
    }

    /** The text with every secret masked. */
    public String mask(String text) {
        String masked = text;
        for (Pattern secret : output.secrets.values()) {
            masked = secret.matcher(masked).replaceAll("***");
        }
        return masked;
    }

    /** Written only with {@code --debug}, or at that log level. */
    public void debug(String message) {
        write(Level.DEBUG, message);
    }

    public void info(String message) {
        write(Level.INFO, message);
    }

    public void warn(String message) {
        write(Level.WARNING, message);
    }

    /** Only writes a line. To fail the run, throw a {@link SingerException}. */
    public void error(String message) {
        write(Level.ERROR, message);
    }

    /**
     * A failure as one masked sentence.
     *
     * @hidden
     */
    public String describe(Throwable failure) {
        if (failure instanceof SingerException) {
            return mask(String.valueOf(failure.getMessage()));
        }
        // It comes wrapped from a class's initializer, and from a try with resources that meets it twice.
        if (failure instanceof OutOfMemoryError || failure.getCause() instanceof OutOfMemoryError) {
            return OUT_OF_MEMORY;
        }
        return mask("Failed unexpectedly with " + failure + "; --debug shows where.");
    }

    /**
     * Written only at the debug level.
     *
     * @hidden
     */
    public void stackTrace(Throwable failure) {
        if (output.threshold == Level.DEBUG) {
            StringWriter trace = new StringWriter();
            failure.printStackTrace(new PrintWriter(trace));
            output.print(mask(trace.toString()), false);
        }
    }

    boolean isTerminal() {
        return output.terminal;
    }

    /** A line that the next one overwrites. */
    void progress(String text) {
        if (own && output.threshold.compareTo(Level.INFO) <= 0) {
            output.print(name + ": " + text, true);
        }
    }

    /** Written without the connector's name, because singer-python's parser needs this exact start. */
    void metric(ObjectNode point) {
        if (own && output.threshold.compareTo(Level.INFO) <= 0) {
            output.print("INFO METRIC: " + Json.text(point) + "\n", false);
        }
    }

    private void write(Level level, String message) {
        if (level.compareTo(output.threshold) >= 0) {
            String line = LINE_BREAKS.matcher(mask(message)).replaceAll(" ");
            output.print(level + " " + name + ": " + line + "\n", false);
        }
    }
}
