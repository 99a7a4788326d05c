package dev.singer4j.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.singer4j.protocol.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

/** What every launcher does, and the pages that describe them. */
class ExecutablesIT {
    @TempDir
    Path folder;

    static Stream<String> names() {
        return Arrays.stream(Executables.BIN.toFile().list())
                .filter(name -> name.matches("(tap|target)-.*"))
                .sorted();
    }

    @ParameterizedTest
    @MethodSource("names")
    void eachDescribesItselfAndRefusesWrongFlags(String name) {
        assertThat(Executables.shell(folder, name + " --version").succeeded().out())
                .matches(name + " v\\d.*, singer4j v\\d.*\n");
        assertThat(Executables.shell(folder, name + " --help").succeeded().out())
                .contains("--config", "--about");
        JsonNode about = Json.parse(Executables.shell(folder, name + " --about --format json")
                .succeeded()
                .out());
        assertThat(about.at("/settings/properties"))
                .isNotEmpty()
                .allSatisfy(setting ->
                        assertThat(setting.path("description").asString()).endsWith("."));
        Result wrong = Executables.shell(folder, name + " --colour");
        assertThat(wrong.exit()).isEqualTo(2);
        assertThat(wrong.out()).isEmpty();
    }

    @ParameterizedTest
    @MethodSource("names")
    void eachPageHasTheSettingsThatTheExecutablePrints(String name) throws IOException {
        String pages = Files.readString(Executables.ROOT.resolve("docs/" + name + ".md"))
                + Files.readString(Executables.ROOT.resolve("docs/settings.md"));
        assertThat(Executables.shell(folder, name + " --about --format markdown")
                        .succeeded()
                        .out()
                        .lines()
                        .filter(line -> line.startsWith("| `")))
                .isNotEmpty()
                .allSatisfy(row -> assertThat(pages.contains(row)).as(row).isTrue());
    }

    @Test
    void aboutListsAStreamsSettingsUnlessTheyRepeatTheGeneralOnes() {
        assertThat(Executables.shell(folder, "tap-sql --about").succeeded().out())
                .contains("streams.<name>.replication_key");
        assertThat(Executables.shell(folder, "target-sqlite --about")
                        .succeeded()
                        .out())
                .contains("load_method")
                .doesNotContain("streams.<name>.load_method");
    }

    @Test
    void launchersWorkThroughSymlinksFromAMovedFolderWithSpaces() {
        Result result = Executables.shell(folder, """
                mkdir -p 'a b/c' links && cp -r '%s'/{bin,lib,libexec} 'a b/c' && ln -s '../a b/c/bin/tap-orders-sim' links/one && ln -s one links/two
                links/two | (cd 'a b' && c/bin/target-sqlite --config <(echo '{"database": "../test.db"}'))
                """.formatted(Executables.ROOT.resolve("dist")));
        assertThat(result.succeeded().lines()).isNotEmpty().allMatch(state -> state.has("bookmarks"));
        assertThat(new SqliteStore(folder).value("SELECT count(*) FROM orders")).isEqualTo("120");
    }

    @Test
    void settingsComeFromTheEnvironmentOnlyWhenAsked() {
        assertThat(Executables.shell(
                                folder,
                                "TAP_ORDERS_SIM_DAYS=1 tap-orders-sim --config ENV --config <(echo '{\"days\": 2}')")
                        .succeeded()
                        .records())
                .isEqualTo(100);
        assertThat(Executables.shell(folder, "TAP_ORDERS_SIM_DAYS=1 tap-orders-sim")
                        .succeeded()
                        .records())
                .isEqualTo(180);
    }
}
