package dev.singer4j.tap;

import static dev.singer4j.Fixtures.file;
import static dev.singer4j.Fixtures.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.singer4j.Fixtures;
import dev.singer4j.Fixtures.Run;
import dev.singer4j.protocol.Json;
import dev.singer4j.schema.RecordValidator;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class CatalogAndSchemaTest {
    record Address(String city, String street) {}

    record User(int id, int at, String email, Address address) {}

    private static final String USER = "{'id':1,'at':5,'email':'e','address':{'city':'c','street':'s'},'new':true}";

    private final Tap tap = Fixtures.tap(context -> List.of(
            TapStream.of(
                    StreamDefinition.named("users").keys("id").cursor("at").schema(User.class),
                    slice -> Stream.of(json(USER))),
            TapStream.of(StreamDefinition.named("inferred"), slice -> Stream.of(Map.of("n", 1), Map.of("n", 2.5)))));

    @TempDir
    Path folder;

    private Run runWith(String flag, String usersEntry) {
        return Fixtures.run(tap, flag, file(folder, "{'streams':[{'tap_stream_id':'users'," + usersEntry + "}]}"));
    }

    @Test
    void theDiscoveredCatalogSelectsEverything() {
        Run discovery = Fixtures.run(tap, "--discover", "--state", "ignored");
        JsonNode streams = Json.parse(discovery.out()).get("streams");
        assertThat(streams.at("/0/metadata/0/metadata"))
                .isEqualTo(
                        json(
                                "{'inclusion':'available','selected-by-default':true,'table-key-properties':['id'],'valid-replication-keys':['at']}"));
        assertThat(streams.at("/0/metadata/1"))
                .isEqualTo(
                        json(
                                "{'breadcrumb':['properties','id'],'metadata':{'inclusion':'automatic','selected-by-default':true}}"));
        assertThat(streams.at("/1/schema/properties/n")).isEqualTo(json("{'type':['number','null']}"));
        assertThat(Fixtures.run(tap, "--catalog", file(folder, discovery.out())).records())
                .containsExactly(USER, "{'n':1}", "{'n':2.5}");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "--catalog|'metadata':[{'breadcrumb':[],'metadata':{'selected':true}}]|1",
                "--catalog|'metadata':[{'breadcrumb':[],'metadata':{'selected':false,'selected-by-default':true}}]|0",
                "--catalog|'metadata':[{'breadcrumb':[],'metadata':{'inclusion':'available'}}]|0",
                "--catalog|'schema':{}|1",
                "--properties|'schema':{'selected':true},'metadata':[{'breadcrumb':[],'metadata':{}}]|1",
                "-p|'schema':{'selected':false}|0"
            })
    void streamsAreSelectedAsInEitherFamily(String flag, String entry, int records) {
        Run run = runWith(flag, entry);
        assertThat(run.exit()).isZero();
        assertThat(run.records()).hasSize(records);
    }

    @Test
    void deselectedFieldsLeaveSchemaAndRecordsAndSoDoUndeclaredOnes() {
        String deselect = ",{'breadcrumb':['properties',%s],'metadata':{'selected':false}}";
        Run run = runWith(
                "--catalog",
                "'metadata':[{'breadcrumb':[],'metadata':{'selected':true}}" + deselect.formatted("'email'")
                        + deselect.formatted("'id'") + deselect.formatted("'address','properties','street'") + "]");
        assertThat(run.records()).containsExactly("{'id':1,'at':5,'address':{'city':'c'}}");
        assertThat(run.out()).doesNotContain("email", "street");
        assertThat(run.err()).contains("dropping the field 'new'");
    }

    @Test
    void theCatalogOverridesKeysCursorMethodAndName() {
        Run full = runWith(
                "--catalog",
                "'replication_method':'INCREMENTAL','key_properties':['email'],'metadata':[{'breadcrumb':[],'metadata':{'selected':true,'replication-method':'FULL_TABLE'}}]");
        assertThat(full.state()).isEqualTo(json("{'bookmarks':{'users':{}}}"));
        assertThat(full.messages("SCHEMA").get(0).get("key_properties")).hasToString("[\"email\"]");
        Run aliased = runWith("--catalog", "'stream_alias':'people','replication_key':'id'");
        assertThat(aliased.state().at("/bookmarks/users/replication_key_value").asInt())
                .isEqualTo(1);
        assertThat(aliased.messages("RECORD").get(0).get("stream").asString()).isEqualTo("people");
        assertThat(Fixtures.run(tap, "--catalog", file(folder, "{'streams':[{'tap_stream_id':'user'}]}"))
                        .err())
                .contains("did you mean 'users'?");
    }

    @Test
    void everyRecordMatchesTheSchemaLastSent() {
        ObjectNode declared = json(
                "{'type':'object','properties':{'n':{'type':'integer','maximum':5},'at':{'type':'string','format':'date'}},'additionalProperties':false}");
        List<String> rows = List.of(
                "{'n':1}", "{'n':6}", "{'n':'six'}", "{'n':null,'at':'soon'}", "{'extra':[{'a':1}]}", "{'n':2}");
        Run run = Fixtures.run(Fixtures.tap(context -> List.of(TapStream.of(
                StreamDefinition.named("s").schema(declared),
                slice -> rows.stream().map(Fixtures::json)))));
        RecordValidator last = null;
        for (JsonNode message : run.out().lines().map(Json::parse).toList()) {
            last = message.has("schema") ? new RecordValidator(message.get("schema")) : last;
            if (message.has("record")) {
                assertThat(last.violation(message.get("record"))).isEmpty();
            }
        }
        assertThat(run.records()).isEqualTo(rows);
        assertThat(run.messages("SCHEMA"))
                .hasSize(5)
                .first()
                .extracting(message -> message.get("schema"))
                .isEqualTo(declared);
        assertThat(run.messages("SCHEMA").get(4).at("/schema/properties/n/type"))
                .hasToString("[\"integer\",\"string\",\"null\"]");
    }

    @Test
    void aTestRunReadsOneRecordOfAnEndlessStreamAndPromisesNothing() {
        Tap endless = Fixtures.tap(context -> List.of(
                TapStream.of(StreamDefinition.named("s").snapshot(), slice -> Stream.generate(() -> Map.of("n", 1)))));
        Run run = Fixtures.run(endless, "--test");
        assertThat(run.records()).hasSize(1);
        assertThat(run.out()).doesNotContain("STATE", "x-singer4j");
        assertThat(Fixtures.run(endless, "--test=schema").out().lines())
                .singleElement()
                .asString()
                .contains("SCHEMA");
    }
}
