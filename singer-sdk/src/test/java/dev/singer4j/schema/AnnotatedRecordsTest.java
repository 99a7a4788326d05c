package dev.singer4j.schema;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JacksonAnnotationsInside;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonIgnoreType;
import com.fasterxml.jackson.annotation.JsonIncludeProperties;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.singer4j.Fixtures;
import dev.singer4j.Fixtures.Run;
import dev.singer4j.tap.StreamDefinition;
import dev.singer4j.tap.TapStream;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.annotation.JsonSerialize;
import tools.jackson.databind.ser.std.ToStringSerializer;
import tools.jackson.databind.util.StdConverter;

class AnnotatedRecordsTest {
    @Retention(RetentionPolicy.RUNTIME)
    @JacksonAnnotationsInside
    @JsonIgnore
    @interface Sensitive {}

    interface Account {
        @JsonIgnore
        String secretOfInterface();
    }

    @JsonIgnoreType
    record Login(String text) {}

    record Card(String secretNumber) {
        @JsonValue
        String masked() {
            return "****";
        }
    }

    record Friend(String name, String secretPhone) {}

    enum Plan {
        @JsonProperty("pro")
        PAID
    }

    @JsonIgnoreProperties(value = "secretOfClass", ignoreUnknown = true)
    record User(
            @JsonProperty("userID") @JsonSerialize(using = ToStringSerializer.class)
            long id,

            @JsonProperty("given") @FieldName("first") String firstName,
            @JsonIgnore(false) Plan plan,
            Card card,
            @JsonIgnoreProperties("secretPhone") List<Friend> friends,
            @JsonIncludeProperties("name") Friend best,
            @JsonIgnore String secretHash,

            @JsonProperty(access = JsonProperty.Access.WRITE_ONLY)
            String secretPassword,

            @Sensitive String secretOfBundle,
            String secretOfClass,
            String secretOfInterface,
            Login secretLogin)
            implements Account {}

    record Twins(long orderId, long orderID) {}

    static final class Mask extends StdConverter<String, String> {
        @Override
        public String convert(String value) {
            return "****";
        }
    }

    record Masked(@JsonSerialize(converter = Mask.class) String pin) {}

    private static Run send(StreamDefinition definition, Object row) {
        return Fixtures.run(Fixtures.tap(context -> List.of(TapStream.of(definition, slice -> Stream.of(row)))));
    }

    @Test
    void whatJacksonWouldHideIsInNeitherSchemaNorRecord() {
        String s = "secret";
        Friend bo = new Friend("Bo", s);
        Run run = send(
                StreamDefinition.named("s").schema(User.class),
                new User(1, "Ann", Plan.PAID, new Card(s), List.of(bo), bo, s, s, s, s, s, new Login(s)));
        assertThat(run.records())
                .containsExactly(
                        "{'userID':1,'first':'Ann','plan':'pro','card':'****','friends':[{'name':'Bo'}],'best':{'name':'Bo'}}");
        assertThat(run.messages("SCHEMA")).hasSize(1);
        assertThat(run.out()).doesNotContain(s);
    }

    @Test
    void aValueThatWouldVanishOrGoOutUnmaskedFailsTheRun() {
        Map.<Object, String>of(
                        new Twins(1, 2),
                        "orderId and orderID",
                        Map.of(1, "a", "1", "b"),
                        "two keys of a map",
                        new Masked("1234"),
                        "Masked.pin has a serializer of its own")
                .forEach((row, cause) -> {
                    Run run = send(StreamDefinition.named("s"), row);
                    assertThat(run.err()).contains(cause).doesNotContain("unexpectedly");
                    assertThat(run.exit()).isEqualTo(1);
                    assertThat(run.records()).isEmpty();
                });
    }
}
