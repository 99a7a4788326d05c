package dev.singer4j.check;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.singer4j.protocol.Json;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class StreamRulesTest {
    private static final String SCHEMA =
            "{'type':'SCHEMA','stream':'s','key_properties':['id'],'bookmark_properties':['at'],'schema':{'type':'object','properties':"
                    + "{'id':{'type':['null','integer']},'at':{'type':'string','format':'date-time'},'n':{'type':'number','multipleOf':0.01}}}}";

    @TempDir
    Path folder;

    private static String record(String fields) {
        return "{'type':'RECORD','stream':'s','record':{" + fields + "}}";
    }

    private static String versioned(int id, int version) {
        return record("'id':" + id).replaceFirst("}$", ",'version':" + version + "}");
    }

    private static String state(String at) {
        return "{'type':'STATE','value':{'bookmarks':{'s':{'replication_key_value':'" + at + "'}}}}";
    }

    private static String activate(int version) {
        return "{'type':'ACTIVATE_VERSION','stream':'s','version':" + version + "}";
    }

    private static String batch(Path file, String compression) {
        return "{'type':'BATCH','stream':'s','encoding':{'format':'jsonl','compression':'" + compression
                + "'},'manifest':['" + file.toUri() + "']}";
    }

    private static StreamCheck check(String... lines) {
        return new StreamCheck(
                "test",
                new ByteArrayInputStream(
                        (String.join("\n", lines) + "\n").replace('\'', '"').getBytes(ISO_8859_1)));
    }

    private static Arguments breach(Rule rule, int line, String... lines) {
        return Arguments.of(rule, line, lines);
    }

    static Stream<Arguments> breaches() {
        return Stream.of(
                breach(Rule.ENCODING, 2, SCHEMA, record("'id':1,'at':'caf\u00e9'")),
                breach(Rule.ENCODING, 1, "\u00ef\u00bb\u00bf" + SCHEMA),
                breach(Rule.STRAY_OUTPUT, 2, SCHEMA, "INFO starting", record("'id':1")),
                breach(Rule.STRAY_OUTPUT, 2, SCHEMA, "42"),
                breach(Rule.JSON, 2, SCHEMA, "{'type':'RECORD','stream':'s','rec"),
                breach(Rule.JSON, 2, SCHEMA, record("'id':1") + record("'id':2")),
                breach(Rule.JSON, 2, SCHEMA, record("'id':1,'id':2")),
                breach(Rule.NON_FINITE, 2, SCHEMA.replace(",'multipleOf':0.01", ""), record("'id':1,'n':NaN")),
                breach(Rule.BLANK_LINE, 2, SCHEMA, " "),
                breach(Rule.UNFINISHED, 2, SCHEMA.replaceFirst("}$", ",'x-singer4j':{}}"), record("'id':1")),
                breach(Rule.MESSAGE_FIELD, 1, SCHEMA.replace("'key_properties':['id'],", "")),
                breach(Rule.MESSAGE_FIELD, 2, SCHEMA, "{'type':'STATE'}"),
                breach(
                        Rule.MESSAGE_FIELD,
                        2,
                        SCHEMA,
                        "{'type':'RECORD','stream':'s','record':{'id':1},'time_extracted':'2026-03-01 10:00'}"),
                breach(Rule.MESSAGE_TYPE, 2, SCHEMA, "{'type':'LOG'}"),
                breach(Rule.MESSAGE_TYPE, 2, SCHEMA, record("'id':1").replace("RECORD", "record")),
                breach(Rule.SCHEMA_FIRST, 1, record("'id':1"), SCHEMA),
                breach(Rule.SCHEMA_VALID, 1, SCHEMA.replace("'number'", "'float'"), record("'id':1")),
                breach(Rule.SCHEMA_VALID, 1, SCHEMA.replace("'multipleOf':0.01", "'$ref':'#/definitions/gone'")),
                breach(
                        Rule.SCHEMA_VALID,
                        1,
                        SCHEMA.replace("'multipleOf':0.01", "'$ref':'#/properties/n'"),
                        record("'id':1,'n':1")),
                breach(Rule.SCHEMA_VALID, 1, SCHEMA.replace("'type':'object'", "'$ref':'#'")),
                breach(
                        Rule.SCHEMA_PORTABLE,
                        1,
                        SCHEMA.replace("'multipleOf':0.01", "'maximum':5,'exclusiveMaximum':true")),
                breach(Rule.SCHEMA_PORTABLE, 1, SCHEMA.replace("'type':'number',", "")),
                breach(Rule.RECORD_SCHEMA, 2, SCHEMA, record("'id':'1'")),
                breach(Rule.RECORD_SCHEMA, 2, SCHEMA, record("'id':1,'n':19.990000000000000001")),
                breach(Rule.RECORD_FORMAT, 2, SCHEMA, record("'id':1,'at':'2026-02-30T00:00:00Z'")),
                breach(Rule.RECORD_FORMAT, 2, SCHEMA, record("'id':1,'at':'2026-02-03 10:00:00'")),
                breach(Rule.RECORD_UNDECLARED, 2, SCHEMA, record("'id':1,'extra':1")),
                breach(Rule.KEY_DECLARED, 1, SCHEMA.replace("['id']", "['ID']")),
                breach(Rule.KEY_PRESENT, 2, SCHEMA, record("'n':1")),
                breach(Rule.KEY_PRESENT, 2, SCHEMA, record("'id':null")),
                breach(Rule.KEY_UNIQUE, 3, SCHEMA, record("'id':1"), record("'id':1,'n':2")),
                breach(Rule.KEY_STABLE, 2, SCHEMA, SCHEMA.replace("['id']", "['n']")),
                breach(
                        Rule.STATE_BACKWARDS,
                        3,
                        SCHEMA,
                        state("2026-03-01T09:00:00Z"),
                        state("2026-03-01T10:00:00+02:00")),
                breach(
                        Rule.STATE_AHEAD,
                        3,
                        SCHEMA,
                        state("2026-03-02T00:00:00Z"),
                        record("'id':1,'at':'2026-03-01T00:00:00Z'")),
                breach(Rule.STATE_FUTURE, 2, SCHEMA, state("2999-01-01T00:00:00Z")),
                breach(Rule.VERSION_MATCH, 3, SCHEMA, versioned(1, 1), activate(2)),
                breach(Rule.VERSION_MATCH, 3, SCHEMA, record("'id':1"), activate(2)),
                breach(Rule.VERSION_EARLY, 2, SCHEMA, activate(1), versioned(1, 1)),
                breach(Rule.BATCH_FILE, 2, SCHEMA, batch(Path.of("/no/such/file.jsonl"), "none")));
    }

    @ParameterizedTest(name = "{index}: {0}")
    @MethodSource("breaches")
    void eachBreachTripsItsRuleAlone(Rule rule, int line, String[] lines) {
        Report report = check(lines).run();
        assertThat(Verdicts.broken(report)).as(Verdicts.text(report)).containsExactly(rule.id);
        assertThat(report.outcomes().stream()
                        .flatMap(outcome -> outcome.findings().stream())
                        .map(Report.Finding::place))
                .containsExactly("line " + line);
    }

    @Test
    void everyRuleHasABreach() {
        assertThat(breaches().map(arguments -> arguments.get()[0])).containsAll(Rule.OF_STREAMS);
    }

    @Test
    void aSoundStreamPassesEveryRule() throws IOException {
        Path file = Files.writeString(folder.resolve("batch.jsonl"), "{\"id\":3}\n");
        Report report = check(
                        SCHEMA.replaceFirst("}$", ",'x-singer4j':{}}"),
                        versioned(1, 1),
                        activate(1),
                        versioned(1, 2),
                        activate(2),
                        state("2026-03-01T10:00:00+02:00"),
                        record("'id':2,'at':'2026-03-01T08:00:00.0000000001Z','n':19.99"),
                        batch(file, "none"),
                        state("2026-03-01T09:00:00Z").replaceFirst("}$", ",'x-singer4j':{'end':true}}"))
                .run();
        assertThat(Verdicts.with(report, Report.Status.PASSED))
                .as(Verdicts.text(report))
                .hasSameSizeAs(Rule.OF_STREAMS);
    }

    @Test
    void aRuleWithNothingToLookAtIsSkipped() {
        assertThat(Verdicts.with(check(SCHEMA).run(), Report.Status.SKIPPED))
                .contains("record.schema", "key.unique", "state.ahead", "batch.file");
    }

    @Test
    void theRecordsOfABatchAreCheckedAndSoIsItsLabel() throws IOException {
        Path file = Files.writeString(folder.resolve("batch.jsonl"), "{\"id\":\"x\"}\n");
        assertThat(Verdicts.broken(check(SCHEMA, batch(file, "gzip")).run()))
                .containsExactly("record.schema", "batch.file");
    }

    @Test
    void lookingBackFromTheStartingStateIsNotRunningAhead() {
        StreamCheck check = check(SCHEMA, state("2026-03-02T00:00:00Z"), record("'id':1,'at':'2026-03-01T00:00:00Z'"))
                .resumedFrom(Json.parse(state("2026-03-02T00:00:00Z").replace('\'', '"'))
                        .get("value"));
        assertThat(Verdicts.broken(check.run())).isEmpty();
    }

    @Test
    void anEchoedStartDateMayBeLookedBackFromButALaterBookmarkMayNot() {
        String start = state("2026-03-02T00:00:00Z");
        String before = record("'id':1,'at':'2026-03-01T00:00:00Z'");
        String after = record("'id':2,'at':'2026-03-03T00:00:00Z'");
        assertThat(Verdicts.broken(check(SCHEMA, start, before, after).run())).isEmpty();
        assertThat(Verdicts.broken(check(SCHEMA, start, state("2026-03-02T12:00:00Z"), before, after)
                        .run()))
                .containsExactly("state.ahead");
    }

    @Test
    void aPatternDeclaresTheFieldsThatItMatches() {
        String schema = SCHEMA.replace("'properties':{", "'patternProperties':{'^c_':{}},'properties':{");
        assertThat(Verdicts.broken(check(schema, record("'id':1,'c_1':1")).run()))
                .isEmpty();
        assertThat(Verdicts.broken(check(schema, record("'id':1,'d_1':1")).run()))
                .containsExactly("record.undeclared");
    }

    @Test
    void aPatternThatOverflowsTheStackLeavesItsRuleSkipped() {
        String schema = SCHEMA.replace("'number','multipleOf':0.01", "'string','pattern':'^(a|b)*$'");
        assertThat(Verdicts.with(
                        check(schema, record("'id':1,'n':'" + "a".repeat(100_000) + "'"))
                                .run(),
                        Report.Status.SKIPPED))
                .contains("record.schema");
    }

    @Test
    void aPartitionsBookmarkHoldsOnlyForItsOwnRecords() {
        String state =
                "{'type':'STATE','value':{'bookmarks':{'s':{'partitions':[{'context':{'n':1},'replication_key_value':'2026-03-02'}]}}}}";
        assertThat(Verdicts.broken(check(SCHEMA, state, record("'id':1,'n':2,'at':'2026-03-01T00:00:00Z'"))
                        .run()))
                .isEmpty();
        assertThat(Verdicts.broken(check(SCHEMA, state, record("'id':1,'n':1,'at':'2026-03-01T00:00:00Z'"))
                        .run()))
                .containsExactly("state.ahead");
    }

    @Test
    void warningsFailOnlyAStrictCheckAndWaivedRulesNone() {
        assertThat(check(SCHEMA, "").run().passed()).isTrue();
        assertThat(check(SCHEMA, "").strict().run().passed()).isFalse();
        assertThat(check(SCHEMA, "", "log").strict().waive("stream.*").run().passed())
                .isTrue();
        assertThatThrownBy(() -> check(SCHEMA).waive("key.uniq")).hasMessageContaining("did you mean 'key.unique'");
    }
}
