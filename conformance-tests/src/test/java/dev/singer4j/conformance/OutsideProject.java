package dev.singer4j.conformance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;

/** A project outside this build, with a local Maven repository in which this build counts as installed. */
final class OutsideProject {
    static final String VERSION = System.getProperty("singer4j.version");

    private static final Map<String, String> MODULES = Map.of(
            "singer4j",
            "",
            "singer-sdk",
            "singer-sdk",
            "conformance-tests",
            "conformance-tests",
            "singer-tap-archetype",
            "archetypes/singer-tap-archetype",
            "singer-target-archetype",
            "archetypes/singer-target-archetype");

    private OutsideProject() {}

    /** Returns the shell line that points Maven at it. Everything else is linked to the real repository, which stays clear of this build. */
    static String install(Path repository) throws IOException {
        Path real = Path.of(System.getProperty("singer4j.repository"));
        link(real, repository, "dev");
        link(real.resolve("dev"), repository.resolve("dev"), "singer4j");
        for (Map.Entry<String, String> module : MODULES.entrySet()) {
            Path source = Executables.ROOT.resolve(module.getValue());
            String name = module.getKey() + "-" + VERSION;
            Path folder = Files.createDirectories(
                    repository.resolve("dev/singer4j").resolve(module.getKey()).resolve(VERSION));
            Files.copy(source.resolve("pom.xml"), folder.resolve(name + ".pom"));
            if (!module.getValue().isEmpty()) {
                Files.copy(source.resolve("target").resolve(name + ".jar"), folder.resolve(name + ".jar"));
            }
        }
        return "export PATH='" + System.getProperty("maven.home")
                + "/bin':$PATH MAVEN_OPTS='-XX:TieredStopAtLevel=1 -Dmaven.repo.local=" + repository + "'\n";
    }

    private static void link(Path from, Path to, String except) throws IOException {
        Files.createDirectories(to);
        for (File entry : Objects.requireNonNullElse(from.toFile().listFiles(), new File[0])) {
            if (!entry.getName().equals(except)) {
                Files.createSymbolicLink(to.resolve(entry.getName()), entry.toPath());
            }
        }
    }

    /** Runs a script with this process's environment, which may hold what Maven needs to reach its repositories. */
    static void build(Path folder, String script) throws IOException {
        Path log = folder.resolve("build.log");
        ProcessBuilder builder = new ProcessBuilder("bash", "-ec", script)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment().merge("PATH", Executables.BIN.toString(), (path, bin) -> bin + ":" + path);
        assertThat(Executables.exitOf(builder.start()))
                .as(() -> org.assertj.core.util.Files.contentOf(log.toFile(), UTF_8))
                .isZero();
    }
}
