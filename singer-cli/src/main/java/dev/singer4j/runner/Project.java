package dev.singer4j.runner;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.singer4j.ConfigException;
import dev.singer4j.cli.Arguments;
import dev.singer4j.cli.Console;
import dev.singer4j.cli.Flag;
import dev.singer4j.cli.Log;
import dev.singer4j.config.Config;
import dev.singer4j.config.JsonFiles;
import dev.singer4j.config.Secrets;
import dev.singer4j.config.Setting;
import dev.singer4j.config.Spelling;
import dev.singer4j.config.Variables;
import dev.singer4j.config.Yaml;
import dev.singer4j.protocol.Json;
import dev.singer4j.schema.ContentHash;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** The pipelines of the current folder, as one environment has them. */
final class Project {
    static final Flag FILE =
            new Flag(List.of("--file", "-f"), "NAME", "The project file, in the current folder (singer.yml).");
    static final Flag ENVIRONMENT = new Flag(
            List.of("--environment", "--env", "-e"),
            "NAME",
            "Apply this environment's overrides. SINGER_ENV does the same.");
    static final Flag TAP = new Flag("--tap", "TAP", "Without a project file: one of ours by name, or any command.");
    static final Flag TAP_CONFIG = new Flag("--tap-config", "FILE", "Its settings.");
    static final Flag TARGET = new Flag("--target", "TARGET", "As --tap.");
    static final Flag TARGET_CONFIG = new Flag("--target-config", "FILE", "Its settings.");
    static final Flag SHARD = new Flag("--shard", "I/N", "Share I, from 0, of N, which has a state of its own.");

    static final List<Flag> PIPELINE_FLAGS = List.of(FILE, ENVIRONMENT, TAP, TAP_CONFIG, TARGET, TARGET_CONFIG, SHARD);

    private static final String PIPELINES = "pipelines";
    private static final Setting<Map<String, ObjectNode>> ENTRIES =
            Setting.mapOf(PIPELINES, "The pipelines.", Setting.object("pipeline", "One pipeline."));
    private static final Setting<String> WEBHOOK =
            Setting.text(PipelineSettings.WEBHOOK.key(), "For the pipelines without their own.");
    private static final Setting<Map<String, Config>> ENVIRONMENTS = Setting.mapOf(
            "environments", "Overrides.", Setting.group("environment", "One environment.", List.of(ENTRIES, WEBHOOK)));
    private static final Pattern SETTING = Pattern.compile("([Ss]etting ')([^']*)'");

    final String environment;

    private final Map<String, ObjectNode> pipelines = new LinkedHashMap<>();
    private final Map<String, String> variables;
    private final String file;
    private @Nullable Yaml yaml;

    Project(Arguments arguments, Console console) {
        variables = console.environment();
        environment = arguments.value(ENVIRONMENT).orElse(variables.getOrDefault("SINGER_ENV", ""));
        file = arguments
                .value(FILE)
                .orElse(
                        Files.exists(Path.of("singer.yaml")) && !Files.exists(Path.of("singer.yml"))
                                ? "singer.yaml"
                                : "singer.yml");
        if (Stream.of(TAP, TAP_CONFIG, TARGET, TARGET_CONFIG).anyMatch(arguments::has)) {
            fromFlags(arguments);
        } else if (arguments.has(FILE) || Files.exists(Path.of(file))) {
            fromFile();
        }
    }

    private void fromFlags(Arguments arguments) {
        ObjectNode entry = Json.object();
        Map.of(
                        TAP,
                        PipelineSettings.TAP,
                        TAP_CONFIG,
                        PipelineSettings.TAP_CONFIG,
                        TARGET,
                        PipelineSettings.TARGET,
                        TARGET_CONFIG,
                        PipelineSettings.TARGET_CONFIG)
                .forEach((flag, setting) -> arguments.value(flag).ifPresent(value -> entry.put(setting.key(), value)));
        pipelines.put("", entry);
    }

    private void fromFile() {
        Path folder = requireNonNull(Path.of(file).toAbsolutePath().normalize().getParent());
        if (!folder.equals(Path.of("").toAbsolutePath())) {
            throw new ConfigException("The paths in a project start from its folder, so run singer in " + folder + ".");
        }
        Yaml read = new Yaml(JsonFiles.bytes(Path.of(file), "project"), file);
        yaml = read;
        Config config = located(
                "",
                () -> Config.of(
                        List.of(ENTRIES.required(), ENVIRONMENTS, WEBHOOK),
                        read.root() instanceof ObjectNode root ? root : Json.object()));
        Map<String, Config> environments = config.find(ENVIRONMENTS).orElse(Map.of());
        if (!environment.isEmpty() && !environments.containsKey(environment)) {
            throw new ConfigException(
                    file + " has no environment '" + environment + "'" + choices(environment, environments.keySet()));
        }
        Optional<Config> chosen = Optional.ofNullable(environments.get(environment));
        environments.forEach((name, overrides) -> overrides.find(ENTRIES).orElse(Map.of()).keySet().stream()
                .filter(key -> !config.get(ENTRIES).containsKey(key))
                .findFirst()
                .ifPresent(key -> located("environments." + name + "." + PIPELINES + "." + key, () -> {
                    throw new ConfigException("There is no pipeline '" + key + "' to override.");
                })));
        config.get(ENTRIES).forEach((name, entry) -> {
            ObjectNode merged = entry.deepCopy();
            chosen.flatMap(overrides -> overrides.find(ENTRIES))
                    .map(all -> all.get(name))
                    .ifPresent(overrides -> override(name, merged, overrides));
            chosen.flatMap(overrides -> overrides.find(WEBHOOK))
                    .or(() -> config.find(WEBHOOK))
                    .ifPresent(url -> merged.putIfAbsent(WEBHOOK.key(), StringNode.valueOf(url)));
            pipelines.put(name, merged);
        });
    }

    private void override(String name, ObjectNode entry, ObjectNode overrides) {
        for (Setting<ObjectNode> key : List.of(PipelineSettings.TAP_CONFIG, PipelineSettings.TARGET_CONFIG)) {
            if (overrides.path(key.key()).isObject() && entry.path(key.key()).isString()) {
                entry.set(
                        key.key(),
                        located(
                                PIPELINES + "." + name + "." + key.key(),
                                () -> JsonFiles.readObject(
                                        Path.of(entry.get(key.key()).asString()), key.key())));
            }
        }
        Json.overlay(entry, overrides);
    }

    private static String choices(String typed, Collection<String> known) {
        return Spelling.suggestion(typed, known)
                .map("; "::concat)
                .orElse(known.isEmpty() ? "." : "; it has " + String.join(", ", known) + ".");
    }

    /** Whether flags define the one pipeline, which then takes any name. */
    private boolean isAdHoc() {
        return yaml == null && !pipelines.isEmpty();
    }

    List<String> names() {
        return List.copyOf(pipelines.keySet());
    }

    /** These names, checked, or for none all. */
    List<String> named(List<String> given) {
        if (isAdHoc()) {
            ObjectNode entry = requireNonNull(pipelines.get(""));
            if (given.size() > 1) {
                throw new Arguments.UsageException("With --tap there is one pipeline, so give one name at most");
            }
            return given.isEmpty()
                    ? List.of(Stream.of("tap", "target")
                            .map(side -> shortName(entry.path(side).asString("").strip()))
                            .collect(joining("-to-")))
                    : given;
        }
        if (yaml == null) {
            throw new ConfigException(
                    "There is no " + file + " here; singer init writes one, or give --tap and --target.");
        }
        given.stream().filter(name -> !pipelines.containsKey(name)).findFirst().ifPresent(name -> {
            throw new ConfigException(file + " has no pipeline '" + name + "'" + choices(name, pipelines.keySet()));
        });
        return given.isEmpty() ? names() : given;
    }

    /** A command's arguments tell it from another, but may hold a secret. */
    private static String shortName(String command) {
        String program = command.replaceFirst("(?s)\\s.*", "");
        return program.substring(program.lastIndexOf('/') + 1)
                + (program.equals(command)
                        ? ""
                        : "-" + ContentHash.hex(StringNode.valueOf(command)).substring(0, 6));
    }

    String one(List<String> given) {
        List<String> names = named(given);
        if (names.size() != 1) {
            throw new Arguments.UsageException("Name one pipeline: " + String.join(", ", names));
        }
        return names.get(0);
    }

    private ObjectNode entry(String name) {
        return pipelines.getOrDefault(isAdHoc() ? "" : name, Json.object());
    }

    /** One setting, which can be had even if the others are wrong or lack their variables. */
    <T> Optional<T> find(String name, Setting<T> setting) {
        ObjectNode alone = Json.object().setAll(entry(name)).retain(setting.key());
        return located(
                PIPELINES + "." + name,
                () -> Config.of(List.of(setting), (ObjectNode) new Variables(variables).fill(alone, ""))
                        .find(setting));
    }

    /** A pipeline's checked settings, with its files read and its variables filled in. */
    Config settings(String name, boolean needsTarget, Log log) {
        return located(PIPELINES + "." + name, () -> {
            Variables filling = new Variables(variables);
            for (String side : List.of(PipelineSettings.TAP.key(), PipelineSettings.TARGET.key())) {
                if (Pattern.compile("\\$\\{(\\w+)}")
                        .matcher(Json.text(entry(name).path(side)))
                        .results()
                        .anyMatch(found -> !Secrets.in(Json.object().put(found.group(1), "a secret"), List.of())
                                .isEmpty())) {
                    throw new ConfigException("Setting '" + side
                            + "' would put a secret on a command line, where every user can read it; give it in " + side
                            + "_config.");
                }
            }
            ObjectNode entry = (ObjectNode) filling.fill(entry(name), "");
            for (String key : List.of(PipelineSettings.TAP_CONFIG.key(), PipelineSettings.TARGET_CONFIG.key())) {
                entry.path(key)
                        .stringValueOpt()
                        .ifPresent(path -> entry.set(key, filling.fill(JsonFiles.readSettings(path, key), key)));
            }
            filling.used().forEach(log::hide);
            if (!needsTarget) {
                entry.putIfAbsent(PipelineSettings.TARGET.key(), StringNode.valueOf("target-jsonl"));
            }
            Config config = Config.of(PipelineSettings.ALL, entry);
            config.secrets().forEach(log::hide);
            return config;
        });
    }

    <T> T within(String name, String key, Supplier<T> step) {
        return located(PIPELINES + "." + name + (key.isEmpty() ? "" : "." + key), step);
    }

    private <T> T located(String prefix, Supplier<T> step) {
        try {
            return step.get();
        } catch (ConfigException e) {
            throw new ConfigException(locate(prefix, String.valueOf(e.getMessage())), e);
        }
    }

    /** Puts the file and line before a message about the settings under {@code prefix}. */
    private String locate(String prefix, String message) {
        Yaml lines = yaml;
        if (lines == null) {
            return message;
        }
        Matcher setting = SETTING.matcher(message);
        String path = !setting.find() ? prefix : prefix.isEmpty() ? setting.group(2) : prefix + "." + setting.group(2);
        String overridden = "environments." + environment + "." + path;
        return file + ", line " + lines.lineOf(lines.has(overridden) ? overridden : path) + ": " + message;
    }

    /** Adds the line to a run's error, if that is about one of the pipeline's own settings. */
    String locateError(String name, String error) {
        return error.matches("(?s)Setting '(select|metadata|stream_maps).*")
                ? locate(PIPELINES + "." + name, error)
                : error;
    }
}
