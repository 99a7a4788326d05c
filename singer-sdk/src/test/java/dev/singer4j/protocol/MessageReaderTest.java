package dev.singer4j.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.singer4j.ProtocolException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.node.ObjectNode;

class MessageReaderTest {
    private static final String RECORD = "{\"type\":\"RECORD\",\"stream\":\"s\",\"record\":{\"n\":1}}";

    private final List<String> warnings = new ArrayList<>();

    private List<Message> read(byte[] input, MessageReader.Records records, int maxLineBytes) {
        try (MessageReader reader =
                new MessageReader(new ByteArrayInputStream(input), maxLineBytes, records, warnings::add)) {
            return Stream.generate(reader::next).takeWhile(Objects::nonNull).toList();
        }
    }

    private List<Message> read(String input, MessageReader.Records records) {
        return read(input.getBytes(UTF_8), records, 1 << 26);
    }

    @ParameterizedTest
    @EnumSource(MessageReader.Records.class)
    void whatIsReadIsWrittenBackExactly(MessageReader.Records records) {
        String lines = """
                {"type":"SCHEMA","stream":"s","schema":{},"key_properties":["id"],"bookmark_properties":["at"],"x-singer4j":{"tap":"t","snapshot":true,"from":"ab","load_method":"scd2"}}
                {"type":"RECORD","stream":"s","record":{"d":0.10000000000000000000010,"i":123456789012345678901234,"nan":NaN,"s":"é\\uD800"},"version":3,"time_extracted":"2026-03-01T00:00:00Z"}
                {"type":"ACTIVATE_VERSION","stream":"s","version":3}
                {"type":"STATE","value":{"n":1.50},"x-singer4j":{"finished":["s"],"end":true}}
                """;
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        read(lines, records).forEach(new MessageWriter(out)::accept);
        assertThat(out.toString(UTF_8)).isEqualTo(lines);
    }

    @ParameterizedTest
    @EnumSource(MessageReader.Records.class)
    void isAsLenientAsTheSpec(MessageReader.Records records) {
        String unknown = "{\"type\":\"LOG\"}\n";
        List<Message> messages = read(
                "\uFEFF" + RECORD + "\r\n\r\n \t\n" + unknown + unknown
                        + "{\"record\":{\"n\":2},\"stream\":\"s\",\"type\":\"record \"}",
                records);
        assertThat(messages)
                .map(RecordMessage.class::cast)
                .map(record -> record.line() + ":" + record.record().get("n"))
                .containsExactly("1:1", "6:2");
        assertThat(warnings).singleElement().asString().contains("'LOG'", "line 4");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "INFO my password is hunter2|logs to stderr",
                "{'type':'RECORD','stream':'s','record':{'n':|cut short",
                "{'type':'RECORD','stream':'s','record':{'n':hunter2}}|not valid JSON",
                "{'type':'STATE','value':{}} {'type':'STATE','value':{}}|more than one",
                "{'type':'RECORD','stream':'s','record':[]}|an object under",
                "{'type':'SCHEMA','stream':'s','schema':{},'key_properties':[1]}|a list of texts",
                "{'type':'ACTIVATE_VERSION','stream':'s','version':'1'}|whole number",
                "{'type':'RECORD','stream':'s','record':{'n':1e99999999999}}|exponent",
                "{'type':'RECORD','stream':'s','record':{'n':[99e2147483647]}}|exponent",
                "{'type':'RECORD','stream':'s','record':{},'record':null}|an object under",
                "{'type':'RECORD','stream':'s','record':{},'stream':1}|a name under",
                "{'stream':'s'}|a \"type\""
            })
    void aBadLineIsNamedByItsNumberAndNeverQuoted(String line, String cause) {
        for (MessageReader.Records records : MessageReader.Records.values()) {
            assertThatThrownBy(() -> read(
                            (RECORD + "\n").repeat(20_000) + line.replace('\'', '"') + "\n" + RECORD + "\n", records))
                    .isInstanceOf(ProtocolException.class)
                    .hasMessageContainingAll("line 20001 ", cause)
                    .hasMessageNotContaining("hunter2");
        }
    }

    @ParameterizedTest
    @EnumSource(MessageReader.Records.class)
    void bytesThatAreNotUtf8AreRefused(MessageReader.Records records) {
        for (String latin1 : List.of("caf\u00e9 x", "\u00c0\u00af", "\u00ed\u00a0\u0080", "\u00f7\u00bf\u00bf\u00bf")) {
            byte[] line = RECORD.replace("1", "\"" + latin1 + "\"").getBytes(Charset.forName("ISO-8859-1"));
            assertThatThrownBy(() -> read(line, records, 1000)).hasMessageContainingAll("line 1 ", "UTF-8");
        }
    }

    @Test
    void aLineMayBeAsLongAsTheLimitAndNoLonger() {
        String line = RECORD.replace("1", "\"" + "x".repeat(700_000) + "\"");
        byte[] input = String.join("\n", RECORD, line, line, RECORD).getBytes(UTF_8);
        assertThat(read(input, MessageReader.Records.PARSED, line.length())).hasSize(4);
        assertThatThrownBy(() -> read(input, MessageReader.Records.PARSED, line.length() - 1))
                .hasMessageContainingAll("line 2 ", "max_message_bytes");
    }

    @Test
    void aParsedObjectBehavesAsAnyOther() {
        Random random = new Random(1);
        ObjectNode parsed = (ObjectNode) Json.parse("{\"k1\":1,\"k2\":2,\"k1\":3}");
        ObjectNode plain = Json.object().put("k1", 3).put("k2", 2);
        for (int step = 0; step < 2000; step++) {
            String name = "k" + random.nextInt(80);
            assertThat(
                            random.nextInt(3) == 0
                                    ? List.of(parsed.remove(name) == null, plain.remove(name) == null)
                                    : List.of(
                                            parsed.put(name, step).size(),
                                            plain.put(name, step).size()))
                    .satisfies(both -> assertThat(both.get(0)).isEqualTo(both.get(1)));
            assertThat(Json.text(parsed)).isEqualTo(Json.text(plain));
        }
        assertThat((Object) Json.parse(Json.text(parsed))).isEqualTo(plain).isEqualTo(parsed);
    }

    @ParameterizedTest
    @EnumSource(MessageReader.Records.class)
    void aCarriageReturnBetweenTokensIsNotPassedOn(MessageReader.Records records) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        MessageWriter writer = new MessageWriter(out);
        read(RECORD.replace("1", "\r1"), records).forEach(writer::accept);
        writer.flush();
        assertThat(out.toString(UTF_8)).isEqualTo(RECORD + "\n");
    }

    @Test
    void anExponentOutOfRangeIsAParseErrorLikeAnyOther() {
        assertThat(Json.text(Json.parse("[99e999999999]"))).isEqualTo("[9.9E+1000000000]");
        assertThatThrownBy(() -> Json.parse("[1e99999999999]")).isInstanceOf(JacksonException.class);
    }
}
