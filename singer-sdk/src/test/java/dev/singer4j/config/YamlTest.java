package dev.singer4j.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.singer4j.ConfigException;
import dev.singer4j.Fixtures;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class YamlTest {
    private static Yaml yaml(String text) {
        return new Yaml(text.getBytes(UTF_8), "The file");
    }

    @Test
    void valuesKeepTheirMeaningAndTheirLines() {
        Yaml yaml = yaml(
                "\uFEFFbase: &base {pin: 007, port: 5432, country: no}\r\nlist:\r\n  - <<: *base\r\n    port: '1'\r\n    on:\r\n");
        assertThat(yaml.root().at("/list/0"))
                .isEqualTo(Fixtures.json("{'pin':'007','port':'1','country':'no','on':null}"));
        assertThat(yaml.lineOf("list[0].port.deeper")).isEqualTo(4);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a: 1\na: hunter2",
                "a: 1\nb: \"hunter2",
                "a: 1\nb: *hunter2",
                "a:\n\tb: hunter2",
                "a: 1\nb: &b [*b, hunter2]"
            })
    void aMistakeIsNamedByItsLineAndNotQuoted(String text) {
        assertThatThrownBy(() -> yaml(text))
                .isInstanceOf(ConfigException.class)
                .hasMessageContaining("line 2")
                .hasMessageNotContaining("hunter2");
    }
}
