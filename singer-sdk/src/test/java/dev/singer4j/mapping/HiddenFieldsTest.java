package dev.singer4j.mapping;

import static org.assertj.core.api.Assertions.assertThat;

import dev.singer4j.Fixtures;
import dev.singer4j.Fixtures.Run;
import dev.singer4j.protocol.Json;
import dev.singer4j.schema.RecordValidator;
import dev.singer4j.tap.StreamDefinition;
import dev.singer4j.tap.TapStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** Stream maps reach what they name, however it is spelled. JSON's quotes are written as backticks in the maps. */
class HiddenFieldsTest {
    private static final String ORDER = "{'id':1,'buyerInfo':{'mail':'abc','zip':7},'lines':[{'to':'a'},{'to':'b'}]}";

    @TempDir
    Path folder;

    private String catalog = "{'streams':[{'tap_stream_id':'s'}]}";

    private Run run(String rules, String... rows) throws IOException {
        String config = "{`stream_map_config`:{`zone`:`eu`},`stream_maps`:{`s`:" + rules + "}}";
        Run run = Fixtures.run(
                Fixtures.tap(context -> List.of(TapStream.of(
                        StreamDefinition.named("s").keys("id"),
                        slice -> Stream.of(rows).map(Fixtures::json)))),
                "--config",
                Files.writeString(folder.resolve("config.json"), config.replace('`', '"'))
                        .toString(),
                "--catalog",
                Fixtures.file(folder, catalog));
        JsonNode schema = Json.object();
        for (JsonNode message : run.out().lines().map(Json::parse).toList()) {
            schema = message.has("schema") ? message.get("schema") : schema;
            if (message.has("record")) {
                assertThat(new RecordValidator(schema).violation(message.get("record")))
                        .isEmpty();
                assertThat(schema.get("properties").propertyNames())
                        .containsAll(message.get("record").propertyNames());
            }
        }
        return run;
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '~',
            value = {
                "`lines`:null,`buyerInfo__mail`:`buyerInfo['mail'].upper()`|'buyerInfo':{'mail':'ABC','zip':7}",
                "`lines`:null,`buyer_info__zip`:`str(buyer_info__zip)`|'buyerInfo':{'mail':'abc','zip':'7'}",
                "`lines`:null,`buyerInfo.mail`:`'x'`|'buyerInfo':{'mail':'x','zip':7}",
                "`lines`:null,`buyerInfo.mail`:null|'buyerInfo':{'zip':7}",
                "`buyerInfo`:null,`lines.to`:`self.upper()`|'lines':[{'to':'A'},{'to':'B'}]",
                "`lines`:null,`buyerInfo`:null,`buyerInfo__mail`:`self.upper()`|'buyerInfo__mail':'ABC'",
                "`id`:`id`,`__else__`:null,`buyerInfo__mail`:`buyerInfo['mail'].upper()`|'buyerInfo__mail':'ABC'",
                "`lines`:null,`buyerInfo__zip`:`buyerInfo['zip']`|'buyerInfo':{'mail':'abc','zip':7},'buyerInfo__zip':7",
                "`lines`:null,`buyerInfo__next`:`buyerInfo['zip'] + 1`|'buyerInfo':{'mail':'abc','zip':7},'buyerInfo__next':8"
            })
    void aNestedFieldIsChangedWhereItIs(String rules, String fields) throws IOException {
        assertThat(run("{" + rules + "}", ORDER).records())
                .singleElement()
                .extracting(Fixtures::json)
                .hasToString(Fixtures.json("{'id':1," + fields + "}").toString());
    }

    @Test
    void aNestedFieldThatComesLaterIsChangedToo() throws IOException {
        assertThat(run("{`a__b`:`a['b'].upper()`}", "{'id':1}", "{'id':2,'a':null}", "{'id':3,'a':{'b':'x'}}")
                        .records())
                .containsExactly("{'id':1}", "{'id':2,'a':null}", "{'id':3,'a':{'b':'X'}}");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '~',
            value = {
                "`buyerInfo.mial`:null|did you mean its field 'buyerInfo.mail'",
                "`id.part`:null|did you mean its top-level field 'id'",
                "`buyer_info`:`md5(buyerInfo)`|did you mean its top-level field 'buyerInfo'",
                "`__alias__`:`id + '_x'`|reads a field",
                "`__alias__`:`__stream_name__.title()`|'title' is not supported"
            })
    void whatWouldDoSomethingElseIsRefused(String rules, String cause) throws IOException {
        Run run = run("{" + rules + "}", ORDER);
        assertThat(run.err()).contains(cause);
        assertThat(run.exit()).isEqualTo(1);
        assertThat(run.records()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '~',
            value = {
                "config['zone'] + '_' + __stream_name__.upper()|eu_S",
                "'plain'|plain",
                "Bo's sales (old)|Bo's sales (old)"
            })
    void anAliasMayBeAnExpression(String alias, String name) throws IOException {
        assertThat(run("{`__alias__`:`" + alias + "`}", ORDER).messages("RECORD"))
                .extracting(message -> message.get("stream").asString())
                .containsExactly(name);
    }

    @Test
    void aHiddenFieldUnderASecondSpellingNeedsARuleToo() throws IOException {
        String[] rows = {"{'id':1,'email':'private'}", "{'id':2,'Email':'private'}"};
        Run run = run("{`email`:`md5(email)`}", rows);
        assertThat(run.err()).contains("'Email'");
        assertThat(run.exit()).isEqualTo(1);
        assertThat(run.out()).doesNotContain("private");
        assertThat(run("{`email`:null,`Email`:null}", rows).records()).containsExactly("{'id':1}", "{'id':2}");
    }

    @Test
    void rulesHoldForAStreamThatTheCatalogRenames() throws IOException {
        catalog = "{'streams':[{'tap_stream_id':'s','stream_alias':'sales'}]}";
        assertThat(run("{`buyerInfo`:null,`lines`:null}", ORDER).records()).containsExactly("{'id':1}");
    }

    @Test
    void aChangeFromALogNeitherClearsWhatItOmitsNorLosesItsDelete() throws IOException {
        Run run = run(
                "{`id`:`id`,`body`:`body.upper()`,`__else__`:null}",
                "{'id':1,'_sdc_lsn':1}",
                "{'id':1,'_sdc_lsn':2,'body':null}",
                "{'id':1,'_sdc_deleted_at':true}");
        assertThat(run.records())
                .containsExactly("{'id':1}", "{'id':1,'body':null}", "{'_sdc_deleted_at':true,'id':1}");
        assertThat(run.out()).contains("\"partial_records\":true");
    }
}
