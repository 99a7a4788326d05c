package dev.singer4j.mapping;

import static org.assertj.core.api.Assertions.assertThat;

import dev.singer4j.Fixtures;
import dev.singer4j.Fixtures.Run;
import dev.singer4j.protocol.Json;
import dev.singer4j.tap.StreamDefinition;
import dev.singer4j.tap.Tap;
import dev.singer4j.tap.TapStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StreamMapsTest {
    record User(long id, String email, String city, Integer age) {}

    @TempDir
    Path folder;

    /** JSON's quotes are written as backticks, since expressions use the single ones. */
    private Run run(String maps) throws IOException {
        Tap tap = Fixtures.tap(context -> List.of(
                TapStream.of(
                        StreamDefinition.named("users").keys("id").snapshot().schema(User.class),
                        slice -> Stream.of(new User(1, "Ann@x.org", "Pune", 30), new User(2, null, "Oslo", null))),
                TapStream.of(StreamDefinition.named("logs"), slice -> Stream.of(Map.of("email", "b@x.org")))));
        String config = "{`stream_map_config`:{`hash_key`:`key`,`city`:`Pune`},`stream_maps`:" + maps + "}";
        return Fixtures.run(
                tap,
                "--config",
                Files.writeString(folder.resolve("config.json"), config.replace('`', '"'))
                        .toString());
    }

    @Test
    void streamsAndFieldsAreDroppedRenamedAndFiltered() throws IOException {
        Run run = run(
                "{`users`:{`__alias__`:`people`,`__filter__`:`city == config['city']`,`town`:`city`,`id`:`self`,`__else__`:null},`__else__`:null}");
        assertThat(run.records()).containsExactly("{'town':'Pune','id':1}");
        assertThat(run.messages("SCHEMA")).singleElement().satisfies(schema -> {
            assertThat(schema.at("/schema/properties"))
                    .isEqualTo(Fixtures.json("{'town':{'type':['string','null']},'id':{'type':['integer','null']}}"));
            assertThat(schema.get("x-singer4j"))
                    .isEqualTo(Fixtures.json("{'tap':'tap-test','snapshot':false,'bookmark':'users','last':true}"));
        });
        assertThat(run.out()).contains("\"finished\":[\"people\"]");
    }

    @Test
    void aGlobHoldsAlsoForAStreamWithRulesOfItsOwn() throws IOException {
        assertThat(run("{`users`:{`age`:null},`*`:{`email`:`__NULL__`}}").out())
                .contains("Pune")
                .doesNotContain("email", "\"age\"");
        assertThat(run("{`log*`:null,`*`:{`city`:null}}").out())
                .contains("users")
                .doesNotContain("logs");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '~',
            value = {
                "hmac_sha256('The quick brown fox jumps over the lazy dog')|'f7bc83f430538424b13298e6aa6fb143ef4d59a14946175997479dbc2d1a3cd8'",
                "md5('a' + 'bc')|'900150983cd24fb0d6963f7d28e17f72'",
                "record['email'].lower() if age >= 30.0 else None|'ann@x.org'",
                "_.get('gone') or str(id + 1)|'2'",
                "city not in ('Oslo', 'Rome') and not email.endswith('.com') and age is not None|true",
                "'2026-03-01T12:00:00+05:30' < '2026-03-01T08:00:00Z'|true"
            })
    void expressionsMeanWhatTheyDoInPython(String expression, String value) throws IOException {
        assertThat(run("{`users`:{`__filter__`:`id == 1`,`v`:`" + expression + "`},`logs`:null}")
                        .records())
                .singleElement()
                .asString()
                .endsWith("'v':" + value + "}");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '~',
            value = {
                "{`user`:null}|did you mean 'users'",
                "{`users`:{`Email`:null}}|did you mean its top-level field 'email'",
                "{`users`:{`id`:null}}|__key_properties__",
                "{`users`:{`email`:`fake.email()`}}|'fake' is not supported",
                "{`users`:{`v`:`age * 2`}}|'*' is not supported",
                "{`users`:{`v`:`config['salt']`}}|has no 'salt'",
                "{`copy`:{`__source__`:`users`}}|__source__' is not supported",
                "{`users`:{`__alias__`:`logs`}}|the name 'logs'",
                "{`users`:{`__filter__`:`age > 5`}}|is not None"
            })
    void whatCannotBeHonouredIsRefused(String maps, String cause) throws IOException {
        Run run = run(maps);
        assertThat(run.exit()).isEqualTo(1);
        assertThat(run.err()).contains(cause);
    }

    @ParameterizedTest
    @CsvSource({"' or id',1", "' + id',301", "'.strip()','''1'''"})
    void aLongChainIsWorkedOutOrRefused(String link, String value) throws IOException {
        assertThat(run("{`users`:{`v`:`id" + link.repeat(300) + "`}}").records().get(0))
                .endsWith("'v':" + value + "}");
        assertThat(run("{`users`:{`v`:`id" + link.repeat(10_000) + "`}}").err()).contains("over 300 operators");
    }

    @Test
    void bracketedAlternativesAreEachWorkedOutOnce() throws IOException {
        assertThat(run("{`users`:{`v`:`" + "(".repeat(80) + "id" + " or age)".repeat(80) + "`}}")
                        .records()
                        .get(0))
                .endsWith("'v':1}");
    }

    @Test
    void aSumOfUndeclaredFieldsIsNotTakenForANumber() throws IOException {
        assertThat(run("{`users`:{`v`:`first + last`,`w`:`first + id`},`logs`:null}")
                        .messages("SCHEMA"))
                .singleElement()
                .satisfies(message -> {
                    assertThat(message.at("/schema/properties/v")).isEqualTo(Json.object());
                    assertThat(message.at("/schema/properties/w/type/0").asString())
                            .isEqualTo("number");
                });
    }
}
