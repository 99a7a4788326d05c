package dev.singer4j.check;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * How a connector is started. Immutable: each method returns a changed copy.
 *
 * @param folder the folder that it runs in
 * @param secretKeys settings that are secret, beyond those that look it or that {@code --about} marks
 * @param timeLimit for each of its runs
 */
public record Launch(
        List<String> command, Optional<Path> config, Path folder, List<String> secretKeys, Duration timeLimit) {

    /** A command, which runs in the current folder for at most a minute at a time. */
    public static Launch of(String... command) {
        return new Launch(List.of(command), Optional.empty(), Path.of(""), List.of(), Duration.ofMinutes(1));
    }

    /** A main class on this JVM's class path. */
    public static Launch of(Class<?> main, String... arguments) {
        Stream<String> java = Stream.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                main.getName());
        return of(Stream.concat(java, Stream.of(arguments)).toArray(String[]::new));
    }

    /** The connector gets a private copy of this file, and what it changes there is written back. */
    public Launch withConfig(Path file) {
        return new Launch(command, Optional.of(file), folder, secretKeys, timeLimit);
    }

    /** Runs it in another folder. */
    public Launch in(Path workingFolder) {
        return new Launch(command, config, workingFolder, secretKeys, timeLimit);
    }

    /** Names further secret settings, whose keys may be dotted. */
    public Launch withSecrets(List<String> keys) {
        return new Launch(command, config, folder, keys, timeLimit);
    }

    /** Limits each of its runs, not the whole check. */
    public Launch withTimeLimit(Duration limit) {
        return new Launch(command, config, folder, secretKeys, limit);
    }
}
