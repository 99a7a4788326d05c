package dev.singer4j.conformance;

import static dev.singer4j.conformance.Messages.json;
import static dev.singer4j.conformance.Messages.record;
import static dev.singer4j.conformance.Messages.records;
import static dev.singer4j.conformance.Messages.schema;
import static dev.singer4j.conformance.Messages.with;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.singer4j.protocol.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Every value reads back equal, in its own column or in a variant. */
abstract class ValuesSuite extends Suite<SqlStore> {
    ValuesSuite(Function<Path, SqlStore> stores) {
        super(stores);
    }

    /** The non-null columns of each row but its key. */
    private List<String> cells() {
        return store.query("SELECT * FROM t ORDER BY id").stream()
                .map(row -> row.entrySet().stream()
                        .filter(cell -> cell.getValue() != null && cell.getKey().startsWith("v"))
                        .map(String::valueOf)
                        .collect(joining(" ")))
                .toList();
    }

    private Result loadValues(String type, String... values) {
        return store.load(
                schema("id:integer v:" + type, "id"),
                records(IntStream.range(0, values.length)
                        .mapToObj(i -> "{'id':" + i + ",'v':" + values[i] + "}")
                        .toArray(String[]::new)));
    }

    @Test
    void integersTakeOnlyWholeNumbers() {
        loadValues(
                "integer",
                "7",
                "7.0",
                "'7'",
                "' 7 '",
                "'007'",
                "'1_000'",
                "'0x1F'",
                "''",
                "true",
                "-9223372036854775808");
        assertThat(cells())
                .containsExactly(
                        "v=7",
                        "v=7",
                        "v__v_text=7",
                        "v__v_text= 7 ",
                        "v__v_text=007",
                        "v__v_text=1_000",
                        "v__v_text=0x1F",
                        "v__v_text=",
                        "v__v_boolean=1",
                        "v=-9223372036854775808");
    }

    @Test
    void booleansTextsAndTimesTakeNoNumbers() throws IOException {
        for (String type : List.of("boolean", "string", "date-time", "date")) {
            store = anotherStore();
            loadValues(type, "7", "7.5", "1700000000");
            assertThat(cells())
                    .as(type)
                    .containsExactly("v__v_integer=7", "v__v_number=7.5", "v__v_integer=1700000000");
        }
    }

    @Test
    void textIsKeptByteForByte() {
        loadValues("string", "''", "null", "'a\\r\\nb\\tc\\\\N'", "'\\\\.'", "'\\uf0261.5'", "'😀 é'", "true");
        assertThat(cells())
                .containsExactly("v=", "", "v=a\r\nb\tc\\N", "v=\\.", "v=\uf0261.5", "v=😀 é", "v__v_boolean=1");
    }

    @Test
    void textThatTheDatabaseCannotHoldIsKeptEscaped() {
        loadValues("string", "'a\\u0000b'", "'half \\ud83d'");
        assertThat(cells().get(0)).isIn("v=a\0b", "v__v_raw=\"a\\u0000b\"");
        assertThat(cells().get(1)).isEqualToIgnoringCase("v__v_raw=\"half \\ud83d\"");
    }

    @Test
    void jsonWithAwkwardTextIsKept() {
        loadValues("object", "{'a':'x\\u0000'}", "{'a':'😀','n':12345678901234567890.123}");
        List<Map<String, String>> rows = store.query("SELECT * FROM t ORDER BY id");
        assertThat(Json.parse(Objects.requireNonNullElse(
                        rows.get(0).get("v"), rows.get(0).get("v__v_raw"))))
                .isEqualTo(json("{'a':'x\\u0000'}"));
        assertThat(Json.parse(rows.get(1).get("v"))).isEqualTo(json("{'a':'😀','n':12345678901234567890.123}"));
    }

    @Test
    void anIntegerColumnWidensForAFraction() {
        store.load(schema("id:integer", "id"), record("{'id':1,'v':10}"));
        Result result = store.load(schema("id:integer", "id"), records("{'id':1,'v':11}", "{'id':2,'v':10.5}"));
        assertThat(store.columns("t")).containsExactly("id", "v");
        assertThat(store.value("SELECT sum(v) FROM t")).isEqualTo("21.5");
        assertThat(result.err()).contains("widened the column v from integer to number");
    }

    @Test
    void wideningNeverRoundsAStoredInteger() {
        loadValues("integer", "9007199254740993");
        store.load(schema("id:integer v:integer", "id"), record("{'id':1,'v':0.5}"));
        assertThat(cells())
                .containsExactly("v=9007199254740993", store.hasExactNumbers() ? "v=0.5" : "v=1 v__v_number=0.5");
    }

    @Test
    void numbersKeepEveryDigit() {
        loadValues(
                "number",
                "0.0000000001",
                "0.30000000000000004",
                "1e30",
                "9007199254740993",
                "1234567890.12345678901",
                "1e999999");
        boolean exact = store.hasExactNumbers();
        assertThat(cells())
                .containsExactly(
                        "v=0.0000000001",
                        "v=0.30000000000000004",
                        "v=1" + "0".repeat(30),
                        (exact ? "v" : "v=9007199254740992 v__v_integer") + "=9007199254740993",
                        (exact ? "v" : "v=1234567890.1234567 v__v_decimal") + "=1234567890.12345678901",
                        "v__v_raw=1E+999999");
    }

    @Test
    void integersBeyond64BitsKeepEveryDigit() {
        loadValues("integer", "1", "9223372036854775808", "18446744073709551617", "1" + "23".repeat(25));
        assertThat(cells())
                .extracting(cell -> cell.replaceFirst(".*=", ""))
                .containsExactly("1", "9223372036854775808", "18446744073709551617", "1" + "23".repeat(25));
        assertThat(store.rows("SELECT id FROM t WHERE v > 9e18 ORDER BY v")).startsWith("1", "2");
    }

    @Test
    void nanAndInfinityAreNotNull() {
        loadValues("number", "NaN", "Infinity", "-Infinity", "null");
        assertThat(cells())
                .extracting(cell -> cell.replaceFirst("^v\\w*=", ""))
                .containsExactly("NaN", "Infinity", "-Infinity", "");
    }

    @Test
    void anAwkwardFirstValueDoesNotSpoilItsColumn() {
        store.configure("{'max_nesting':0}");
        store.load(
                schema("id:integer", "id"),
                records("{'id':1,'v':NaN}", "{'id':2,'v':1.5}", "{'id':3,'v':{'a':1e200000}}"));
        assertThat(cells().get(1)).isEqualTo("v=1.5");
        assertThat(cells().get(2)).containsIgnoringCase("1e+200000");
    }

    @Test
    void equalDecimalsAreOneKey() {
        store.load(schema("id:singer.decimal", "id"), record("{'id':'1.5'}"));
        store.load(schema("id:singer.decimal", "id"), record("{'id':'1.50'}"));
        assertThat(store.rows("SELECT id, _load_id FROM t")).containsExactly("1.5|2");
    }

    @Test
    void decimalsSentAsTextStayExact() {
        loadValues("singer.decimal", "'12345678901234567890.000000001'", "'1E+3'", "'NaN'");
        assertThat(cells()).containsExactly("v=12345678901234567890.000000001", "v=1000", "v__v_text=NaN");
    }

    @Test
    void timesKeepTheirInstantAndSortByIt() {
        loadValues(
                "date-time",
                "'2026-03-01T12:00:00+05:30'",
                "'2026-03-01 06:30:00.5'",
                "'2026-03-01T06:29:59.999999-0000'",
                "'0001-01-01T00:00:00Z'",
                "'2026'",
                "'2026-02-30T00:00:00Z'");
        assertThat(cells())
                .containsExactly(
                        "v=2026-03-01T06:30:00+00:00",
                        "v=2026-03-01T06:30:00.5+00:00",
                        "v=2026-03-01T06:29:59.999999+00:00",
                        "v=0001-01-01T00:00:00+00:00",
                        "v__v_text=2026",
                        "v__v_text=2026-02-30T00:00:00Z");
        assertThat(store.rows("SELECT id FROM t WHERE v IS NOT NULL ORDER BY v"))
                .containsExactly("3", "2", "0", "1");
    }

    @Test
    void nanosecondsAreNotCut() {
        loadValues("date-time", "'2026-03-01T10:00:00.123456789Z'");
        assertThat(cells().get(0))
                .isIn(
                        "v=2026-03-01T10:00:00.123456789+00:00",
                        "v=2026-03-01T10:00:00.123457+00:00 v__v_text=2026-03-01T10:00:00.123456789Z");
    }

    @Test
    void theLastMomentStaysInItsYear() {
        loadValues("date-time", "'9999-12-31T23:59:59.9999999Z'");
        assertThat(cells().get(0)).startsWith("v=9999-12-31T23:59:59.999999");
    }

    @Test
    void aZoneMayFollowASpace() {
        loadValues(
                "date-time", "'2026-03-01 10:00:00 UTC'", "'2026-03-01 11:00:00 +0100'", "'2026-03-01 10:00:00 CET'");
        assertThat(cells())
                .containsExactly(
                        "v=2026-03-01T10:00:00+00:00",
                        "v=2026-03-01T10:00:00+00:00",
                        "v__v_text=2026-03-01 10:00:00 CET");
    }

    @Test
    void aDateMayComeAsItsMidnight() {
        loadValues("date", "'2026-03-01T00:00:00+00:00'", "'2026-03-01T10:00:00Z'", "'2026-03-01T19:00:00-05:00'");
        assertThat(cells())
                .containsExactly(
                        "v=2026-03-01", "v__v_text=2026-03-01T10:00:00Z", "v__v_text=2026-03-01T19:00:00-05:00");
    }

    @Test
    void datesAndZonelessTimesAreNotShifted() {
        store.load(
                schema("id:integer v1:date v2:date-time-local v3:time", "id"),
                records(
                        "{'id':1,'v1':'2026-03-01','v2':'2026-03-01T23:30:00','v3':'23:30:00.25','v4':'2026-03-01T23:30:00'}",
                        "{'id':2,'v1':'2026-03-01T23:30:00-05:00','v2':'2026-03-01T23:30:00Z'}"));
        assertThat(cells())
                .containsExactly(
                        "v1=2026-03-01 v2=2026-03-01T23:30:00 v3=23:30:00.25 v4=2026-03-01T23:30:00",
                        "v1__v_text=2026-03-01T23:30:00-05:00 v2__v_text=2026-03-01T23:30:00Z");
    }

    @Test
    void onlyASchemaMakesTextANumberOrAZonelessTimeUtc() {
        String keyed = schema("id:integer", "id");
        store.load(keyed, record("{'id':1,'v1':'2026-03-01T10:00:00Z','v2':1" + "0".repeat(19) + "1}"));
        store.load(keyed, records("{'id':2,'v1':'2026-03-01T10:00:00','v2':'007'}", "{'id':3,'v1':'2026-03-01'}"));
        assertThat(cells().subList(1, 3))
                .containsExactly("v1__v_text=2026-03-01T10:00:00 v2__v_text=007", "v1__v_text=2026-03-01");
    }

    @Test
    void theFirstTypeOfAUnionIsTheBase() {
        store.load(
                schema("{'id':{'type':'integer'},'v':{'type':['null','string','integer']}}", "id"),
                records("{'id':1,'v':5}", "{'id':2,'v':'five'}"));
        assertThat(cells()).containsExactly("v__v_integer=5", "v=five");
    }

    @Test
    void aKeyIsNeverCoercedOrMoved() {
        store.load(schema("id:integer v:string", "id"), record("{'id':7,'v':'seven'}"));
        for (String key : List.of("'007'", "'A-2'", "7.5", "{'a':1}")) {
            store.tryLoad(schema("id:integer v:string", "id"), record("{'id':" + key + ",'v':'other'}"))
                    .failedNaming("'t'", "'id'", "line 2");
        }
        assertThat(store.rows("SELECT id, v FROM t")).containsExactly("7|seven");
    }

    @Test
    void typeHintsAreExact() {
        store.configure("{'streams':{'t':{'columns':{'id':'text','v':'decimal(12,2)','vo.n':'integer','vj':'json'}}}}");
        store.load(
                schema("id:integer v:number", "id"),
                records(
                        "{'id':1,'v':'19.99','vo':{'n':'7'},'vj':[1]}",
                        "{'id':'1a','v':0.005,'vo':{'n':'007'}}",
                        "{'id':2,'v':9999999999.99}"));
        assertThat(store.rows("SELECT id, v, v__v_number, vo__n, vo__n__v_text, vj FROM t ORDER BY id"))
                .containsExactly(
                        "1|19.99|null|7|null|[1]",
                        "1a|0.01|0.005|null|007|null",
                        "2|9999999999.99|null|null|null|null");
        store.configure("{'columns':{'v':'text'}}");
        store.tryLoad(schema("id:integer", "id")).failedNaming("t.v", "decimal(12,2)", "text");
    }

    @Test
    void validationFollowsTheSchemaOfAnyDraft() {
        String schema = schema(
                "{'id':{'type':'integer'},'v':{'type':'number','multipleOf':0.01,'maximum':100,'exclusiveMaximum':true}}",
                "id");
        store.configure("{'validate_records':true}");
        store.load(schema, records("{'id':1,'v':19.99}", "{'id':2,'v':0.07}"));
        store.tryLoad(schema, record("{'id':3,'v':100}")).failedNaming("line 2", "/v", "100");
        assertThat(cells()).containsExactly("v=19.99", "v=0.07");
    }

    @Test
    void recordMetadataIsOptional() {
        store.configure("{'add_record_metadata':true,'timestamp_column':'__loaded_at'}");
        store.load(
                schema("id:integer", "id"),
                with(records("{'id':1}", "{'id':2}"), "{'time_extracted':'2026-03-01T10:00:00+01:00','version':4}"));
        assertThat(
                        store.rows(
                                "SELECT _sdc_extracted_at, _sdc_table_version, _sdc_deleted_at FROM t WHERE _sdc_received_at IS NOT NULL AND _sdc_batched_at IS NOT NULL"
                                        + " AND _sdc_sync_started_at > 0 AND __loaded_at IS NOT NULL AND _sdc_sequence = (SELECT max(_sdc_sequence) FROM t) AND id = 2"))
                .containsExactly("2026-03-01T09:00:00+00:00|4|null");
    }
}
