package dev.singer4j.conformance;

import static dev.singer4j.conformance.Messages.ofStream;
import static dev.singer4j.conformance.Messages.record;
import static dev.singer4j.conformance.Messages.records;
import static dev.singer4j.conformance.Messages.schema;
import static dev.singer4j.conformance.Messages.with;
import static org.assertj.core.api.Assertions.assertThat;

import dev.singer4j.protocol.Json;
import dev.singer4j.sql.SqlTable;
import java.nio.file.Path;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

/** Names, flattening and child tables. */
abstract class ShapeSuite extends Suite<SqlStore> {
    private static final String KEYED = schema("id:integer", "id");

    ShapeSuite(Function<Path, SqlStore> stores) {
        super(stores);
    }

    @Test
    void namesAreSnakeCaseInEveryScript() {
        store.load(
                KEYED,
                record(
                        "{'id':1,'camelCase':1,'userID':2,'HTTPResponseCode':3,'1st':4,'名前':5,'住所':6,'नाम':7,'Größe':8,'@type':9,'a_':10,'order':11}"));
        assertThat(store.columns("t"))
                .containsExactly(
                        "id",
                        "camel_case",
                        "user_id",
                        "http_response_code",
                        "_1st",
                        "名前",
                        "住所",
                        "नाम",
                        "größe",
                        "type",
                        "a_",
                        "order");
    }

    @Test
    void twoFieldsNeverShareAColumnWhateverTheirOrder() {
        store.load(KEYED, record("{'ID':5,'id':1,'a-b':1,'a_b':2,'x__y':3,'x':{'y':4},'price$':5,'price%':6}"));
        store.load(KEYED, record("{'price%':6,'price$':5,'x':{'y':4},'x__y':3,'a_b':2,'a-b':1,'id':2,'ID':5}"));
        assertThat(store.rows("SELECT id, id_2, a_b, a_b_2, x__y, x__y_2, price, price_2 FROM t ORDER BY id"))
                .containsExactly("1|5|1|2|3|4|5|6", "2|5|1|2|3|4|5|6");
    }

    @Test
    void generatedNamesAreReserved() {
        store.load(
                KEYED, records("{'id':1,'n':1,'n__v_text':'real','_load_id':'mine','xmin':3}", "{'id':2,'n':'odd'}"));
        assertThat(store.rows("SELECT n, n__v_text, n__v_text_2, _load_id, _load_id_2 FROM t ORDER BY id"))
                .containsExactly("1|null|real|1|mine", "null|odd|null|1|null");
    }

    @Test
    void twoStreamsNeverShareATable() {
        store.load(
                ofStream("Orders", KEYED, record("{'id':1,'items':[5]}")),
                ofStream("orders", KEYED, record("{'id':2}")),
                ofStream("orders__items", KEYED, record("{'id':3}")),
                ofStream("_singer_state", KEYED, record("{'id':4}")));
        store.load(ofStream("orders", KEYED, record("{'id':22}")));
        assertThat(
                        store.rows(
                                "SELECT id FROM orders UNION ALL SELECT sum(id) FROM orders_2 UNION ALL SELECT value FROM orders__items UNION ALL SELECT id FROM orders__items_2 UNION ALL SELECT id FROM __singer_state"))
                .containsExactly("1", "24", "5", "3", "4");
    }

    @Test
    void longAndHostileNamesStayDistinctText() {
        String stream = "x\\\"; DROP TABLE _singer_state; --\\u0000" + "é".repeat(300);
        String field = "f".repeat(600);
        for (int id = 1; id <= 2; id++) {
            store.load(ofStream(
                    stream,
                    KEYED,
                    record("{'id':" + id + ",'" + field + "a" + field + "':1,'" + field + "b" + field
                            + "':2,'':3,'\\\"?;':4,'" + field + "':[{'a':1}]}")));
        }
        String root = store.value("SELECT table_name FROM _singer_tables WHERE parent_table IS NULL");
        assertThat(store.rows("SELECT " + SqlTable.quote(store.columns(root)) + " FROM " + SqlTable.quote(root)
                        + " ORDER BY id"))
                .containsExactly("1|1|2|3|4", "2|1|2|3|4");
        assertThat(store.tables()).hasSize(2);
    }

    @Test
    void listsBecomeChildTablesAtEveryDepth() {
        store.load(
                KEYED,
                record("{'o':{'tags':['a',null,3]},'ll':[[1,2],[],[3]],'items':[{'n':1,'parts':[{'p':'x'}]}],'id':9}"));
        assertThat(store.rows("SELECT _parent_id, _position, value, value__v_integer FROM t__o__tags ORDER BY 2"))
                .containsExactly("9|0|a|null", "9|1|null|null", "9|2|null|3");
        assertThat(
                        store.rows(
                                "SELECT l._position, e._position, e.value, e._root_id FROM t__ll l JOIN t__ll__list e ON e._parent_id = l._row_id ORDER BY 3"))
                .containsExactly("0|0|1|9", "0|1|2|9", "2|0|3|9");
        assertThat(
                        store.rows(
                                "SELECT i.n, p.p, p._root_id FROM t__items i JOIN t__items__parts p ON p._parent_id = i._row_id"))
                .containsExactly("1|x|9");
    }

    @ParameterizedTest
    @ValueSource(strings = {"id", "id k"})
    void aMergedRecordReplacesAllItsChildren(String keys) {
        String schema = schema("id:integer k:integer", keys.split(" ", -1));
        String full = "'k':0,'l':[{'d':[1]},{'d':[2]}]}";
        store.load(
                schema,
                records(
                        "{'id':1," + full,
                        "{'id':2," + full,
                        "{'id':3," + full,
                        "{'id':4," + full,
                        "{'id':5," + full,
                        "{'id':1,'k':0,'l':[{'d':[7]}]}"));
        store.load(schema, records("{'id':2,'k':0,'l':[]}", "{'id':3,'k':0,'l':null}", "{'id':4,'k':0}"));
        String link = keys.equals("id") ? "id" : "_row_id";
        assertThat(store.rows(
                        "SELECT t.id, d.value FROM t__l__d d LEFT JOIN t__l l ON d._parent_id = l._row_id LEFT JOIN t ON l._parent_id = t."
                                + link + " ORDER BY 1, 2"))
                .containsExactly("1|7", "5|1", "5|2");
        assertThat(store.value("SELECT count(*) FROM t__l")).isEqualTo("3");
    }

    @Test
    void declaredColumnsAndTablesExistBeforeTheirValues() {
        store.load(schema(
                "{'id':{'type':'integer'},'o':{'properties':{'a':{'type':'string'}}},'j':{'type':'object'},'l':{'type':'array','items':{'properties':{'n':{'type':'integer'}}}}}",
                "id"));
        assertThat(store.columns("t")).containsExactly("id", "o__a", "j");
        assertThat(store.columns("t__l")).containsExactly("n");
    }

    @Test
    void aFieldMayTurnFromObjectToScalarToList() {
        Result result =
                store.load(KEYED, records("{'id':1,'a':{'b':1}}", "{'id':2,'a':'flat'}", "{'id':3,'a':[true]}"));
        assertThat(store.rows("SELECT a__b, a, value FROM t LEFT JOIN t__a ON _parent_id = id ORDER BY id"))
                .containsExactly("1|null|null", "null|flat|null", "null|null|1");
        assertThat(result.err()).contains("a__b (integer)", "a (text)", "t__a");
        assertThat(store.value("SELECT changes FROM _singer_loads")).contains("a__b (integer)", "a (text)", "t__a");
    }

    @Test
    void valuesBelowMaxNestingStayJson() {
        store.configure("{'max_nesting':1}");
        store.load(KEYED, record("{'id':1,'o':{'n':1,'deep':{'x':1},'list':[1]},'l':[{'n':2,'deep':[3]}]}"));
        assertThat(store.rows("SELECT o__n, o__deep, o__list, n, deep FROM t, t__l"))
                .containsExactly("1|{\"x\":1}|[1]|2|[3]");
    }

    @Test
    void recursiveSchemasAndDeepRecordsLoad() {
        String recursive = with(
                KEYED,
                "{'schema':{'properties':{'id':{'type':'integer'},'n':{'$ref':'#/definitions/n'},'far':{'$ref':'http://127.0.0.1:1/x'}},"
                        + "'definitions':{'n':{'type':'object','properties':{'v':{'type':'integer'},'next':{'$ref':'#/definitions/n'}}}}}}");
        store.load(
                recursive,
                record("{'id':1,'far':2,'n':{'v':1,'next':{'v':2}},'d':" + "{'a':".repeat(499) + "5" + "}".repeat(499)
                        + "}"));
        assertThat(store.query("SELECT * FROM t").get(0))
                .containsEntry("n__v", "1")
                .containsEntry("n__next", "{\"v\":2}")
                .containsEntry("far", "2")
                .containsValue("5");
        store.tryLoad(KEYED, record("{'id':1,'d':" + "[".repeat(500) + "]".repeat(500) + "}"))
                .failedNaming("line 2", "500 levels");
    }

    @Test
    void theLargestObjectStaysJsonRatherThanPassTheColumnLimit() {
        ObjectNode record = Json.object().put("id", 1);
        record.putObject("small").put("a", 1);
        IntStream.range(0, 2500).forEach(i -> record.withObjectProperty("big").put("k" + i, i));
        store.load(KEYED, record(record));
        assertThat(store.columns("t")).containsExactly("id", "small__a", "big");
        assertThat(Json.parse(store.value("SELECT big FROM t"))).isEqualTo(record.get("big"));
        store.tryLoad(KEYED, record(((ObjectNode) record.get("big")).put("id", 2)))
                .failedNaming("columns", "deselect");
    }

    @Test
    void aRecordWithoutASchemaIsInferredAndKeepsItsTablesKey() {
        store.load(record("{'id':1,'v':'a'}"), KEYED, record("{'id':2,'v':'b'}"));
        store.load(record("{'id':1,'v':'c'}"));
        assertThat(store.rows("SELECT id, v FROM t ORDER BY id")).containsExactly("1|c", "2|b");
    }
}
