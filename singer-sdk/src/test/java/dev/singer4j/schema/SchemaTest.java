package dev.singer4j.schema;

import static dev.singer4j.Fixtures.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.singer4j.ProtocolException;
import dev.singer4j.protocol.Json;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class SchemaTest {
    enum Tier {
        GOLD
    }

    record Part(@FieldName("SKU") String sku, List<Part> parts) {}

    @SuppressWarnings("ArrayRecordComponent")
    record Row(
            long userID,
            BigDecimal price,
            OffsetDateTime seenAt,
            LocalDateTime wall,
            Optional<Tier> tier,
            Map<String, Integer> extra,
            int[] counts,
            Part part) {}

    @Test
    void aJavaRecordGivesMatchingSchemaAndJson() {
        Row row = new Row(
                1,
                new BigDecimal("1.10"),
                OffsetDateTime.parse("2026-03-01T10:00+01:00"),
                LocalDateTime.parse("2026-03-01T10:00"),
                Optional.of(Tier.GOLD),
                Map.of("a", 1),
                new int[] {2},
                new Part("x", List.of(new Part("y", null))));
        JsonNode json = JavaValues.toJson(row);
        assertThat(Json.text(json).replace('"', '\''))
                .isEqualTo(
                        "{'user_id':1,'price':1.10,'seen_at':'2026-03-01T10:00:00+01:00','wall':'2026-03-01T10:00:00','tier':'GOLD',"
                                + "'extra':{'a':1},'counts':[2],'part':{'SKU':'x','parts':[{'SKU':'y','parts':null}]}}");
        ObjectNode schema = FieldType.of(Row.class).toSchema();
        assertThat(schema.at("/properties/user_id")).isEqualTo(json("{'type':'integer'}"));
        assertThat(schema.at("/properties/wall"))
                .isEqualTo(json("{'type':['string','null'],'format':'date-time-local'}"));
        assertThat(FieldType.of(Row.class).accepts(json)).isTrue();
        assertThat(new RecordValidator(schema).violation(json)).isEmpty();
        assertThatThrownBy(() -> JavaValues.toJson(new Object())).hasMessageContaining("no JSON form");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "{'type':['null','string','integer']}|[TEXT, INTEGER]",
                "{'type':['integer','number']}|[NUMBER]",
                "{'anyOf':[{'type':'string','format':'date-time'},{'type':['string','null']}]}|[DATE_TIME, TEXT]",
                "{'type':'string','format':'x-singer.decimal'}|[DECIMAL]",
                "{'type':'string','format':'uuid'}|[TEXT]",
                "{'allOf':[{'$ref':'#/$defs/a'}],'$defs':{'a':{'type':'boolean'}}}|[BOOLEAN]",
                "{'$ref':'https://example.invalid/schema'}|[]"
            })
    void schemasAreReducedToKinds(String schema, String kinds) {
        assertThat(FieldType.parse(json(schema)).kinds()).hasToString(kinds);
    }

    @Test
    void aSchemaThatMultipliesItselfIsRefused() {
        ObjectNode schema = json("{'$ref':'#/d0'}");
        for (int i = 0; i < 60; i++) {
            schema.set(
                    "d" + i,
                    json("{'properties':{'a':{'$ref':'#/d%d'},'b':{'$ref':'#/d%d'}}}".formatted(i + 1, i + 1)));
        }
        assertThatThrownBy(() -> FieldType.parse(schema)).isInstanceOf(ProtocolException.class);
    }

    private static JsonNode randomValue(Random random, int depth) {
        List<String> scalars =
                List.of("null", "true", "1", "1.5", "\"x\"", "\"2026-03-01T10:00:00Z\"", "\"2026-03-01T10:00:00\"");
        return switch (depth == 0 ? 0 : random.nextInt(4)) {
            case 1 -> Json.array().add(randomValue(random, depth - 1)).add(randomValue(random, depth - 1));
            case 2 -> Json.object().set("f" + random.nextInt(3), randomValue(random, depth - 1));
            default -> Json.parse(scalars.get(random.nextInt(scalars.size())));
        };
    }

    @Test
    void aWidenedSchemaMatchesEveryValueSeen() {
        Random random = new Random(1);
        for (int round = 0; round < 100; round++) {
            List<JsonNode> values =
                    Stream.generate(() -> randomValue(random, 3)).limit(5).toList();
            FieldType type = FieldType.NULL;
            for (JsonNode value : values) {
                type = type.widen(value);
            }
            RecordValidator validator = new RecordValidator(type.toSchema());
            assertThat(values)
                    .allMatch(type::accepts)
                    .allMatch(FieldType.parse(type.toSchema())::accepts)
                    .allMatch(value -> validator.violation(value).isEmpty());
        }
    }

    @Test
    void anObjectWithEndlessNewKeysStopsWidening() {
        FieldType type = FieldType.NULL;
        for (int key = 0; key <= 2000; key++) {
            type = type.widen(json("{'m':{'k" + key + "':1}}"));
        }
        assertThat(type.toSchema().at("/properties/m")).isEqualTo(json("{'type':['object','null']}"));
        assertThat(type.accepts(json("{'m':{'another':1}}"))).isTrue();
    }

    @Test
    void timesAgreeWithTheJdk() {
        Random random = new Random(1);
        for (int round = 0; round < 2000; round++) {
            Instant instant = Instant.ofEpochSecond(
                    random.nextLong(-62_000_000_000L, 253_000_000_000L),
                    random.nextBoolean() ? 0 : random.nextInt(1_000_000_000));
            assertThat(Temporals.instant(instant.atOffset(ZoneOffset.ofTotalSeconds(900 * random.nextInt(-48, 56)))
                            .toString()))
                    .isEqualTo(instant);
        }
        assertThat(List.of(
                        "",
                        "2026",
                        "2026-02-29",
                        "2026-03-01T",
                        "2026-03-01T24:00:00Z",
                        "2026-03-01T10:00:60Z",
                        "2026-03-01T10:00:00.Z",
                        "2026-03-01T10:00:00+1",
                        "2026-03-01T10:00:00Z ",
                        "٢٠٢٦-03-01"))
                .allMatch(text -> Temporals.instant(text) == null);
    }

    @Test
    void theContentHashIsFixedAndSeesOnlyContent() {
        JsonNode value = json("{'a':1,'b':[true,null,'x'],'c':{'d':2.50}}");
        assertThat(ContentHash.hex(value))
                .isEqualTo("4005ebce4bea731d")
                .isEqualTo(ContentHash.hex(json("{'c':{'d':25e-1,'e':null},'b':[true,null,'x'],'a':1.0}")));
        assertThat(Stream.of(
                                "{'a':1}",
                                "{'a':'1'}",
                                "{'a':[1]}",
                                "{'b':1}",
                                "{'a':1,'b':2}",
                                "{'a':2,'b':1}",
                                "{'a':[1,2]}",
                                "{'a':[2,1]}",
                                "{'a':1e999999999}")
                        .map(text -> ContentHash.of(json(text))))
                .doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "{'type':'number','minimum':0}|NaN|true",
                "{'type':'number','minimum':0}|Infinity|true",
                "{'type':'number','minimum':0}|-Infinity|false",
                "{'type':'integer','minimum':0}|Infinity|false",
                "{'type':'integer','minimum':0}|1e30|true",
                "{'type':'integer','maximum':5}|1e30|false",
                "{'type':'integer','maximum':9007199254740992}|9007199254740993|false",
                "{'items':{'multipleOf':0.01}}|[1e999999999]|true",
                "{'items':{'multipleOf':3}}|[1e999999999]|false",
                "{'multipleOf':0.01}|1e-999999999|false",
                "{'type':['null','null']}|1|false",
                "{'type':['null','text']}|1|false"
            })
    void oddNumbersAndTypesGetTheRightVerdict(String schema, String value, boolean valid) {
        assertThat(new RecordValidator(json(schema))
                        .violation(Json.parse(value))
                        .isEmpty())
                .isEqualTo(valid);
    }

    @ParameterizedTest
    @ValueSource(strings = {"{'$ref':'#'}", "{'properties':{'a':{'not':{'$ref':'#/properties/a'}}}}"})
    void aSchemaThatIsItsOwnConditionIsRefused(String schema) {
        assertThatThrownBy(() -> new RecordValidator(json(schema)).violation(json("{'a':1}")))
                .isInstanceOf(ProtocolException.class)
                .hasMessageContaining("circle");
    }

    @Test
    void aKeywordThatIsReadLateIsRefusedLikeAnyOther() {
        assertThatThrownBy(() -> new RecordValidator(json("{'$dynamicRef':{}}")).violation(json("{}")))
                .isInstanceOf(ProtocolException.class)
                .hasMessageContaining("wrong kind");
    }

    @Test
    void anEndlessChainOfReferencesIsRefused() {
        ObjectNode schema = json("{'$ref':'#/d0'}");
        for (int i = 0; i < 20_000; i++) {
            schema.putObject("d" + i).putObject("not").put("$ref", "#/d" + (i + 1));
        }
        assertThatThrownBy(() -> new RecordValidator(schema))
                .isInstanceOf(ProtocolException.class)
                .hasMessageContaining("too deeply");
    }

    @Test
    void theDeepestRecordMatchesItsInferredSchema() {
        JsonNode record = json("{'a':".repeat(Json.MAX_DEPTH) + "1" + "}".repeat(Json.MAX_DEPTH));
        assertThat(new RecordValidator(FieldType.NULL.widen(record).toSchema()).violation(record))
                .isEmpty();
    }
}
