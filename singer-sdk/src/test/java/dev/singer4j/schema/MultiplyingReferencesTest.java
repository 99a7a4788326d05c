package dev.singer4j.schema;

import static dev.singer4j.Fixtures.json;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.singer4j.ProtocolException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MultiplyingReferencesTest {
    private static void assertRefused(String schema, String record) {
        assertThatThrownBy(() -> new RecordValidator(json(schema)).violation(json(record)))
                .isInstanceOf(ProtocolException.class)
                .hasMessageContaining("references multiply");
    }

    @ParameterizedTest
    @ValueSource(strings = {"'allOf':[@,@]", "'oneOf':[@,@]", "'if':@,'then':@,'else':@"})
    void aChainThatDoublesIsRefused(String link) {
        String chain = IntStream.range(0, 60)
                .mapToObj(i -> "'d" + i + "':{" + link.replace("@", "{'$ref':'#/$defs/d" + (i + 1) + "'}") + "}")
                .collect(joining(","));
        assertRefused("{'$ref':'#/$defs/d0','$defs':{" + chain + ",'d60':{'minProperties':1}}}", "{'a':1}");
    }

    @Test
    void soIsOneThatDoublesWithEachLevelOfTheRecord() {
        assertRefused(
                "{'properties':{'a':{'allOf':[{'$ref':'#'},{'$ref':'#'}]}}}",
                "{'a':".repeat(50) + "1" + "}".repeat(50));
    }

    @Test
    void aLargeRecordMayFollowAReferenceForEachValue() {
        RecordValidator validator = new RecordValidator(
                json("{'properties':{'a':{'items':{'$ref':'#/$defs/n'}}},'$defs':{'n':{'maximum':5}}}"));
        assertThat(validator.violation(json("{'a':[" + "1,".repeat(300_000) + "6]}")))
                .get()
                .asString()
                .contains("300000");
    }

    @Test
    void declaredDigitsNeedNoValidator() {
        assertThat(RecordValidator.hasConstraints(
                        FieldType.of(Kind.NUMBER).withDigits(10, 2).toSchema()))
                .isFalse();
    }
}
