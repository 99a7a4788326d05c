package dev.singer4j.config;

import static dev.singer4j.Fixtures.file;
import static dev.singer4j.Fixtures.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.singer4j.ConfigException;
import dev.singer4j.protocol.Json;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

class ConfigTest {
    private static final Setting<String> TOKEN =
            Setting.text("api_token", "A token.").secret().required().alsoNamed("token");
    private static final Setting<Integer> SIZE =
            Setting.integer("page_size", "A size.", 1, 100).withDefault(10);
    private static final Setting<Boolean> FAST = Setting.flag("fast", "A flag.").withDefault(false);
    private static final Setting<Config> LOGIN = Setting.group(
            "login", "A group.", List.of(Setting.text("password", "A password.").secret(), SIZE));
    private static final List<Setting<?>> ALL = List.of(TOKEN, SIZE, FAST, LOGIN);

    @TempDir
    Path folder;

    @Test
    void laterFilesWinAndTheEnvironmentWinsOverAll() {
        Map<String, String> environment =
                Map.of("TAP_X_FAST", "Yes", "TAP_X_LOGIN", "{\"password\": \"p\"}", "TAP_X__SELECT", "ignored");
        Config config = load(
                "tap-x",
                ALL,
                List.of(
                        "ENV",
                        file(folder, "{'api_token':'a','fast':false,'page_size':5}"),
                        file(folder, "{'token':'b','page_size':null}")),
                environment);
        assertThat(List.of(config.get(TOKEN), config.get(SIZE), config.get(FAST)))
                .containsExactly("b", 10, true);
        assertThat(config.secrets()).containsExactlyInAnyOrder("b", "p");
    }

    @Test
    void everyProblemIsNamedAtOnceWithoutItsValue() {
        assertThatThrownBy(() -> Config.of(ALL, json("{'pagesize':1,'fast':'hunter2','login':{'page_size':101}}")))
                .isInstanceOf(ConfigException.class)
                .hasMessageContainingAll(
                        "did you mean 'page_size'?",
                        "'api_token' is required",
                        "'fast' must be true or false",
                        "'login.page_size' must be a whole number from 1 to 100")
                .hasMessageNotContaining("hunter2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void aFileAsAnEditorSavesItIsRead(String charset) throws IOException {
        Path file = Files.writeString(
                folder.resolve("c.json"),
                "\uFEFF{\r\n // a note\r\n \"token\": \"é\",\r\n \"page_size\": \"7\",\r\n}\r\n",
                Charset.forName(charset));
        Config config = load("tap-x", ALL, List.of(file.toString()), Map.of());
        assertThat(List.of(config.get(TOKEN), config.get(SIZE))).containsExactly("é", 7);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "{'token': hunter2}|line 1, column",
                "{'token':'a','token':'hunter2'}|repeats a key",
                "``|is empty",
                "['hunter2']|JSON object"
            })
    void aBrokenFileIsNamedButNotQuoted(String text, String cause) {
        String file = file(folder, text);
        assertThatThrownBy(() -> load("tap-x", ALL, List.of(file), Map.of()))
                .hasMessageContainingAll(file, cause)
                .hasMessageNotContaining("hunter2")
                .hasNoCause();
    }

    @Test
    void aSecretsDefaultIsNotDescribed() {
        ObjectNode schema = Setting.schemaOf(List.of(TOKEN.withDefault("hunter2"), SIZE));
        assertThat(Json.text(schema))
                .contains("\"secret\":true", "\"default\":10", "\"required\":[\"api_token\"]")
                .doesNotContain("hunter2");
    }

    private static Config load(
            String connector, List<Setting<?>> settings, List<String> sources, Map<String, String> environment) {
        return Config.of(settings, ConfigSources.gather(connector, settings, sources, environment));
    }
}
