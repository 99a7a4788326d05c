package dev.singer4j.spark;

import static dev.singer4j.spark.Cluster.batch;
import static dev.singer4j.spark.Cluster.with;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TypesIT {
    @TempDir
    Path folder;

    private Map<String, String> things(String properties, String... records) throws IOException {
        return ScriptTap.of(folder, properties, records).options();
    }

    @Test
    void everyKindOfValueReadsBackEqual() throws IOException {
        Dataset<Row> things = batch(things("""
                `flag`:{`type`:`boolean`}, `id`:{`type`:`integer`}, `big`:{`type`:`integer`,`maximum`:18446744073709551615},
                `ratio`:{`type`:`number`}, `price`:{`anyOf`:[{`type`:`number`,`multipleOf`:0.01},{`type`:`null`}]},
                `exact`:{`type`:`string`,`format`:`singer.decimal`}, `day`:{`type`:`string`,`format`:`date`},
                `at`:{`type`:`string`,`format`:`date-time`}, `local`:{`type`:`string`,`format`:`date-time-local`},
                `either`:{`type`:`array`,`items`:{`type`:[`integer`,`string`,`null`]}}, `free`:{`type`:`object`},
                `lines`:{`type`:`array`,`items`:{`properties`:{`sku`:{`type`:`string`}}}}
                """, """
                {`flag`:true, `id`:9223372036854775807, `big`:18446744073709551615, `ratio`:0.30000000000000004,
                 `price`:12345678901234567890.12, `exact`:`0.123456789012345678`, `day`:`1500-03-01`,
                 `at`:`2026-03-01T10:00:00.123456+05:30`, `local`:`2026-03-08T02:30:00`, `either`:[7,`7`,null],
                 `free`:{`n`:1.00000000000000000000000000000000000000001}, `lines`:[{`sku`:`007`},{`sku`:``}]}
                """, "{}")).load();

        assertThat(things.schema().catalogString())
                .isEqualTo("struct<flag:boolean,id:bigint,big:decimal(38,0),ratio:double,"
                        + "price:decimal(38,2),exact:decimal(38,18),day:date,at:timestamp,local:timestamp_ntz,either:array<string>,"
                        + "free:string,lines:array<struct<sku:string>>>");
        List<Row> rows = things.collectAsList();
        Row row = rows.get(0);
        assertThat(IntStream.range(0, 9).mapToObj(row::get))
                .containsExactly(
                        true,
                        Long.MAX_VALUE,
                        new BigDecimal("18446744073709551615"),
                        0.1 + 0.2,
                        new BigDecimal("12345678901234567890.12"),
                        new BigDecimal("0.123456789012345678"),
                        LocalDate.of(1500, 3, 1),
                        Instant.parse("2026-03-01T04:30:00.123456Z"),
                        LocalDateTime.of(2026, 3, 8, 2, 30));
        assertThat(row.<String>getList(9)).containsExactly("7", "\"7\"", null);
        assertThat(row.getString(10)).isEqualTo("{\"n\":1.00000000000000000000000000000000000000001}");
        assertThat(row.<Row>getList(11)).containsExactly(RowFactory.create("007"), RowFactory.create(""));
        assertThat(rows.get(1)).isEqualTo(RowFactory.create(new Object[12]));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {`type`:`integer`}                      | 9223372036854775808              | field 'v' holds a number that bigint cannot
            {`type`:`integer`}                      | `7`                              | field 'v' holds a text that bigint cannot
            {`type`:`number`}                       | 0.12345678901234567890           | a number that double cannot
            {`type`:`number`,`multipleOf`:0.01}     | 0.125                            | a number that decimal(38,2) cannot
            {`type`:`string`,`format`:`date-time`}  | `2026-03-01T10:00:00.123456789Z` | a text that timestamp cannot
            {`type`:`string`}                       | `\\uD800`                        | a text that string cannot
            {`type`:`array`,`items`:{`type`:`boolean`}} | [true,1]                     | field 'v[]' holds a number
            {`properties`:{`a`:{`type`:`integer`}}} | {`a`:1,`b`:2}                    | field 'v.b' is not in the schema
            """)
    void aMisfitFailsOrIsRescued(String type, String value, String message) throws IOException {
        Map<String, String> options = things("`v`:" + type, "{`v`:" + value + "}");

        assertThatThrownBy(() -> batch(options).load().collectAsList()).hasMessageContaining(message);
        String rescued = batch(with(options, "rescue_column", "_rescued"))
                .load()
                .select("_rescued")
                .head()
                .getString(0);
        assertThat(rescued).isEqualTo("{\"v\":" + value.replace('`', '"') + "}");
    }

    @Test
    void anUndeclaredFieldIsNeverDroppedFromAWholeRow() throws IOException {
        Map<String, String> options =
                things("`a`:{`type`:`integer`},`b`:{`type`:`integer`}", "{`a`:1,`b`:18446744073709551616,`c`:`x`}");
        Map<String, String> wide = with(options, "types", "b decimal(20,0)");

        assertThatThrownBy(() -> batch(wide).load().collectAsList())
                .hasMessageContaining("field 'c' is not in the schema");
        assertThat(batch(with(wide, "rescue_column", "rest")).load().head())
                .hasToString("[1,18446744073709551616,{\"c\":\"x\"}]");
        assertThat(batch(options).schema("b string, c string").load().head()).hasToString("[18446744073709551616,x]");
        assertThatThrownBy(() -> batch(with(options, "types", "a float")).load())
                .hasMessageContaining("'a' cannot be read as float");
    }
}
