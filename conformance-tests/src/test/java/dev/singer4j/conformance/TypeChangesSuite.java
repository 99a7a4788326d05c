package dev.singer4j.conformance;

import static dev.singer4j.conformance.Messages.end;
import static dev.singer4j.conformance.Messages.json;
import static dev.singer4j.conformance.Messages.ours;
import static dev.singer4j.conformance.Messages.record;
import static dev.singer4j.conformance.Messages.records;
import static dev.singer4j.conformance.Messages.resumed;
import static dev.singer4j.conformance.Messages.schema;
import static dev.singer4j.conformance.Messages.with;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.assertj.core.data.Offset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The plain column follows the type that the source declares. */
abstract class TypeChangesSuite extends Suite<SqlStore> {
    private static final String ONE = "{'bookmarks':{'t':{'replication_key':'id','replication_key_value':1}}}";
    private static final String MONEY =
            schema("{'id':{'type':'integer'},'v':{'type':'number','precision':10,'scale':2}}", "id");

    TypeChangesSuite(Function<Path, SqlStore> stores) {
        super(stores);
    }

    private static String typed(String type) {
        return schema("id:integer v:" + type, "id");
    }

    private static String values(String... values) {
        return records(IntStream.range(0, values.length)
                .mapToObj(i -> "{'id':" + i + ",'v':" + values[i] + "}")
                .toArray(String[]::new));
    }

    private String typeOfV() {
        return store.value("SELECT type FROM _singer_columns WHERE table_name = 't' AND column_name = 'v'");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
            integer; 7; string; text; 7
            string; '7'; integer; integer; 7
            number; 0.0000001; string; text; 0.0000001
            date-time-local; '2026-03-01T10:00:00.5'; date-time; timestamp; 2026-03-01T10:00:00.5+00:00
            date-time; '2026-03-01T10:00:00+02:00'; date-time-local; local_timestamp; 2026-03-01T08:00:00
            date; '2026-03-01'; date-time; timestamp; 2026-03-01T00:00:00+00:00
            string; '2026-03-01'; date; date; 2026-03-01
            integer; 1; boolean; boolean; 1
            boolean; true; string; text; true
            """)
    void storedValuesAreConverted(String from, String value, String to, String type, String converted) {
        store.load(typed(from), values(value, "null"));
        assertThat(store.load(typed(to)).err()).contains("changed the column v");
        assertThat(typeOfV()).isEqualTo(type);
        assertThat(store.columns("t")).containsExactlyInAnyOrder("id", "v");
        assertThat(store.rows("SELECT v FROM t ORDER BY id")).containsExactly(converted, "null");
    }

    @Test
    void aTextBecomesADocumentAndATextAgain() {
        String document = schema("{'id':{'type':'integer'},'v':{'type':['object','array','string','null']}}", "id");
        store.load(ours(typed("string")), values("'[1]'"), end("{}"));
        store.load(ours(document), record("{'id':1,'v':[2]}"), end("{}"));
        assertThat(typeOfV()).isEqualTo("json");
        assertThat(store.rows("SELECT CAST(v AS TEXT) FROM t ORDER BY id")).containsExactly("[1]", "[2]");
        store.load(ours(typed("string")), end("{}"));
        assertThat(store.rows("SELECT v FROM t ORDER BY id")).containsExactly("[1]", "[2]");
        assertThat(store.columns("t")).containsExactlyInAnyOrder("id", "v");
    }

    @ParameterizedTest
    @CsvSource(quoteCharacter = '`', textBlock = """
            date, 01/03/2026, '2026-03-01', true
            date, 2026-03-01, '2026-03-01', false
            integer, 007, 7, true
            integer, 7, 7, false
            """)
    void aKeyThatItsNewTypeSpellsOtherwiseIsNotDoubled(String type, String stored, String sent, boolean refused) {
        store.load(ours(schema("k:string", "k")), record("{'k':'" + stored + "'}"), end("{}"));
        Result result = store.tryLoad(ours(schema("k:" + type, "k")), record("{'k':" + sent + "}"), end("{}"));
        if (refused) {
            result.failedNaming(stored, "doubled");
        } else {
            result.succeeded();
        }
        assertThat(store.rows("SELECT k FROM t")).containsExactly(stored);
    }

    @Test
    void ourTapsMoveWhatDoesNotConvertToAVariant() {
        store.load(ours(typed("string")), values("'7'", "'007'", "5"), end("{}"));
        store.load(ours(typed("integer")), record("{'id':3,'v':8}"), end("{}"));
        assertThat(store.rows("SELECT v, v__v_text, v__v_integer FROM t ORDER BY id"))
                .containsExactly("7|null|null", "null|007|null", "5|null|null", "8|null|null");
    }

    @Test
    void otherTapsConvertOnlyIfEveryValueSurvives() {
        store.load(typed("string"), values("'7'", "'007'"));
        for (int run = 0; run < 2; run++) {
            assertThat(store.load(typed("integer"), record("{'id':3,'v':8}")).err())
                    .contains("t.v stays text");
        }
        assertThat(store.rows("SELECT v, v__v_integer FROM t ORDER BY id"))
                .containsExactly("7|null", "007|null", "null|8");
    }

    @Test
    void anInferredSchemaChangesNoType() {
        store.load(ours(typed("integer")), values("7"), end("{}"));
        store.load(
                with(typed("string"), "{'x-singer4j':{'tap':'tap-a','inferred':true}}"),
                record("{'id':1,'v':'x'}"),
                end("{}"));
        assertThat(store.rows("SELECT v, v__v_text FROM t ORDER BY id")).containsExactly("7|null", "null|x");
    }

    @Test
    void aColumnThatValuesWidenedStaysWide() {
        store.load(ours(typed("integer")), values("1.5"), end("{}"));
        store.load(ours(typed("integer")), end("{}"));
        assertThat(store.rows("SELECT v FROM t")).containsExactly("1.5");
    }

    @Test
    void aContractForbidsTheChange() {
        store.configure("{'schema_contract':{'data_type':'freeze'}}");
        store.load(typed("integer"), values("7"));
        store.tryLoad(typed("string"), values("'x'")).failedNaming("data_type", "frozen");
        assertThat(typeOfV()).isEqualTo("integer");
        store.configure("{}");
        store.load(typed("string"), record("{'id':1,'v':'x'}"));
        assertThat(store.rows("SELECT v FROM t ORDER BY id")).containsExactly("7", "x");
    }

    @Test
    void aViewIsNeverBroken() {
        store.load(ours(typed("integer")), values("7"), end("{}"));
        store.execute("CREATE VIEW total AS SELECT sum(v) AS s FROM t");
        assertThat(store.load(ours(typed("string")), record("{'id':1,'v':'x'}"), end("{}"))
                        .err())
                .contains("a view, an index");
        assertThat(store.value("SELECT s FROM total")).isEqualTo("7");
        store.execute("DROP VIEW total");
        store.load(ours(typed("string")), end("{}"));
        assertThat(store.rows("SELECT v, v__v_text FROM t ORDER BY id")).containsExactly("7|null", "x|null");
    }

    @Test
    void aKeyKeepsItsTypeAndTakesOnlyOneSpelling() {
        store.load(schema("id:number v:string", "id"), record("{'id':1.1,'v':'a'}"));
        String asText = schema("id:string v:string", "id");
        assertThat(store.load(asText, record("{'id':'1.1','v':'b'}")).err()).contains("a key is never converted");
        store.tryLoad(asText, record("{'id':'1.10','v':'c'}")).failedNaming("key field 'id'");
        assertThat(store.rows("SELECT id, v FROM t")).containsExactly("1.1|b");
    }

    @Test
    void declaredDigitsGiveAnExactColumnOfNumbers() {
        store.load(typed("number"), values("9.5"));
        store.load(
                MONEY,
                records("{'id':1,'v':10.25}", "{'id':2,'v':1.005}", "{'id':3,'v':123456789}", "{'id':4,'v':'7'}"));
        assertThat(typeOfV()).isEqualTo("decimal(10,2)");
        assertThat(store.rows("SELECT v FROM t WHERE v IS NOT NULL ORDER BY v"))
                .containsExactly("1.01", "9.5", "10.25");
        assertThat(store.rows("SELECT id, v__v_text FROM t WHERE v IS NULL ORDER BY id"))
                .containsExactly("3|null", "4|7");
        assertThat(store.rows("SELECT id FROM t WHERE v__v_number IN (1.005, 123456789) ORDER BY id"))
                .containsExactly("2", "3");
    }

    @Test
    void otherTapsDeclareDigitsByAStepAndALimit() {
        store.load(schema("{'v':{'type':'number','multipleOf':0.01,'maximum':100000000,'exclusiveMaximum':true}}"));
        assertThat(typeOfV()).isEqualTo("decimal(10,2)");
    }

    @Test
    void longFractionsStillSumInThePlainColumn() {
        store.load(typed("number"), values("1.5", "33.3333333333333333", "0.16666666666666666667"));
        assertThat(Double.parseDouble(store.value("SELECT sum(v) FROM t"))).isCloseTo(35, Offset.offset(1e-9));
    }

    @Test
    void aWidenedColumnTakesNoText() throws IOException {
        for (List<String> order : List.of(
                List.of("1", "1e25"),
                List.of("10000000000000000000000000", "1.5"),
                List.of("1.5", "10000000000000000000000000"))) {
            store = anotherStore();
            store.load(typed("integer"), values(order.get(0), order.get(1), "'7'"));
            store.load(typed("integer"), record("{'id':3,'v':'12E3'}"));
            assertThat(store.rows("SELECT v, v__v_text FROM t WHERE id > 1 ORDER BY id"))
                    .containsExactly("null|7", "null|12E3");
            assertThat(store.value("SELECT count(*) FROM t WHERE v > 1e24")).isEqualTo("1");
        }
    }

    @Test
    void aTimeOfDayInUtcIsATime() {
        store.load(typed("time"), values("'17:30:00.000Z'", "'17:30:00+02:00'"));
        assertThat(store.rows("SELECT v, v__v_text FROM t ORDER BY id"))
                .containsExactly("17:30:00|null", "15:30:00|17:30:00+02:00");
    }

    @Test
    void aDroppedOrUnfilledColumnHasItsRowsReadAgain() {
        UnaryOperator<String> incremental = schema -> with(schema, "{'bookmark_properties':['id']}");
        store.load(ours(incremental.apply(typed("string"))), values("'a'"), end(ONE));
        assertThat(store.state()).isEqualTo(json(ONE));
        store.execute("ALTER TABLE t DROP COLUMN v");
        assertThat(store.state().at("/bookmarks/t/reread").booleanValue()).isTrue();
        Result unaware = store.load(resumed(incremental.apply(typed("string")), ONE), end(ONE));
        assertThat(unaware.err()).contains("next run reads them again");
        assertThat(unaware.lines()).containsExactly(store.state());
        assertThat(store.state().at("/bookmarks/t/reread").booleanValue()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"merge", "scd2"})
    void aLogRecordKeepsWhatItLeavesOut(String method) {
        String logged = schema(
                "{'id':{'type':'integer'},'title':{'type':'string'},'body':{'type':'string'},"
                        + "'at':{'type':'string','format':'date-time'},'o':{'type':'object','properties':{'n':{'type':'number'}}},"
                        + "'l':{'type':'array','items':{'type':'object','properties':{'m':{'type':'array','items':{'type':'integer'}}}}}}",
                "id");
        store.configure("{'load_method':'" + method + "'}");
        String whole =
                "'title':'a','body':'long','at':'2026-03-01T10:00:00Z','o':{'n':0.12345678901234567890123},'l':[{'m':[1,2]},{'m':[3]}]";
        store.load(logged, records("{'id':1," + whole + "}", "{'id':2," + whole + "}"));
        store.load(logged, records("{'id':1,'title':'a','_sdc_lsn':1}"));
        assertThat(store.value("SELECT count(*) FROM t")).isEqualTo("2");
        store.load(
                logged,
                records(
                        "{'id':1,'title':'b','_sdc_lsn':2}",
                        "{'id':2,'body':null,'l':null,'_sdc_lsn':3}",
                        "{'id':3,'body':'new','_sdc_lsn':4}",
                        "{'id':3,'title':'c','_sdc_lsn':5}"));
        String current = method.equals("scd2") ? " WHERE _valid_to IS NULL" : "";
        assertThat(store.rows(
                        "SELECT title, body, t.at, CASE WHEN o__n > 0.12 THEN 1 END FROM t" + current + " ORDER BY id"))
                .containsExactly(
                        "b|long|2026-03-01T10:00:00+00:00|1", "a|null|2026-03-01T10:00:00+00:00|1", "c|new|null|null");
        assertThat(store.rows("SELECT t.id, m.value FROM t JOIN t__l__m m ON m._root_id = t."
                        + (current.isEmpty() ? "id" : "_row_id") + current + " ORDER BY 2"))
                .containsExactly("1|1", "1|2", "1|3");
    }

    @Test
    void aLogRecordKeepsWhatARejectedOneChanged() {
        String logged = schema("id:integer n:integer body:string _sdc_lsn:integer", "id");
        store.configure("{'schema_contract':{'columns':'discard_row'}}");
        store.load(logged, record("{'id':1,'n':1,'body':'old','_sdc_lsn':1}"));
        store.load(logged, record("{'id':1,'n':2,'body':'new','added':1,'_sdc_lsn':2}"));
        store.load(logged, record("{'id':1,'n':3,'_sdc_lsn':3}"));
        assertThat(store.rows("SELECT n, body FROM t")).containsExactly("3|new");
    }

    @Test
    void aReplayedLogRecordKeepsWhatItLeavesOut() {
        store.configure("{'validate_records':true,'on_bad_record':'quarantine'}");
        store.load(
                schema("{'id':{'type':'integer'},'n':{'type':'integer','maximum':9},'body':{'type':'string'}}", "id"),
                records("{'id':1,'n':1,'body':'long'}", "{'id':1,'n':99,'_sdc_lsn':1}"));
        store.configure("{}");
        store.run("", "--replay-rejects").succeeded();
        assertThat(store.rows("SELECT n, body FROM t")).containsExactly("99|long");
    }

    @Test
    void aLogRecordTakesNothingFromAStaleOne() {
        String logged = schema("id:integer n:integer body:string", "id");
        store.configure("{'dedup_sort':'n'}");
        store.load(logged, records("{'id':1,'n':5,'body':'new'}", "{'id':2,'n':1,'body':'x'}"));
        store.load(
                logged,
                records("{'id':2,'n':2,'_sdc_lsn':1}", "{'id':1,'n':3,'body':'old'}", "{'id':1,'n':6,'_sdc_lsn':2}"));
        assertThat(store.rows("SELECT n, body FROM t WHERE id = 1")).containsExactly("6|new");
    }

    @Test
    void aChangeOfKindThatTheTapDidNotSeeHasItsRowsReadAgain() {
        store.load(ours(with(typed("integer"), "{'bookmark_properties':['id']}")), values("7"), end(ONE));
        store.load(resumed(with(typed("string"), "{'bookmark_properties':['id']}"), ONE), end(ONE));
        assertThat(store.state().at("/bookmarks/t/reread").booleanValue()).isTrue();
    }

    @Test
    void anUnclearDeleteIsABadRecord() {
        store.load(typed("string"), values("'a'", "'b'"));
        store.tryLoad(typed("string"), record("{'id':0,'_sdc_deleted_at':'last Tuesday'}"))
                .failedNaming("_sdc_deleted_at", "line 2");
        store.load(
                typed("string"),
                records("{'id':0,'_sdc_deleted_at':'1772359200'}", "{'id':1,'v':'b','_sdc_deleted_at':''}"));
        assertThat(store.rows("SELECT v FROM t WHERE _sdc_deleted_at IS NULL")).containsExactly("b");
    }

    @Test
    void recordsThatEachBringAFieldAllLoad() {
        store.load(
                typed("string"),
                records(IntStream.range(0, 60)
                        .mapToObj(i -> "{'id':" + i % 50 + ",'f" + i + "':" + i + ",'l" + i % 3 + "':[" + i + "]}")
                        .toArray(String[]::new)));
        assertThat(store.value("SELECT count(*), sum(f5), sum(f20), sum(f59) FROM t"))
                .isEqualTo("50|null|20|59");
        assertThat(store.value("SELECT count(*) FROM t__l0")).isEqualTo("16");
    }
}
