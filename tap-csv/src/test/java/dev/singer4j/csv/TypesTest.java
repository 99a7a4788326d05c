package dev.singer4j.csv;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.singer4j.protocol.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TypesTest extends CsvTest {

    /** Reads one column from a file with semicolons. The cells are given with bars between them. */
    private String column(String cells, String settings) {
        read("v;other\n" + cells.replace("|", ";x\n") + ";x\n", settings);
        return values();
    }

    private String values() {
        return all("record").stream()
                .map(record -> Json.text(record.get("v")).replace('"', '\''))
                .collect(joining("|"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '>',
            quoteCharacter = '`',
            value = {
                "1|-20| 3 || > 1|-20|3|null|null",
                "1|2.50|1.5e3|.5|12345678901234567890.123 > 1|2.50|1.5E+3|0.5|12345678901234567890.123",
                "1,5|1.234,56|-0,125|7 > 1.5|1234.56|-0.125|7",
                "1,234|1,234,567|1,23,456.5 > 1234|1234567|123456.5",
                "1 234,5|1\u00A0000 > 1234.5|1000",
                "TRUE|false > true|false",
                "Yes|no|Y > true|false|true",
                "2026-03-01|2026/3/2|1 Mar 2026|March 4th, 2026|05-Mar-26 > '2026-03-01'|'2026-03-02'|'2026-03-01'|'2026-03-04'|'2026-03-05'",
                "03/04/2026|13/04/2026 > '2026-04-03'|'2026-04-13'",
                "3/4/2026 1:05 PM|4/13/2026 > '2026-03-04T13:05:00'|'2026-04-13T00:00:00'",
                "2026-03-01 10:00+0530|2026-03-01T10:00:00.5Z > '2026-03-01T10:00:00+05:30'|'2026-03-01T10:00:00.5Z'",
                "9:30|12:00:01 am > '09:30:00'|'00:00:01'"
            })
    void usualSpellingsAreTyped(String cells, String expected) {
        assertThat(column(cells, "")).isEqualTo(expected);
        assertThat(all("schema")).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "1|007",
                "+4930123456|+15551234567",
                "555 123 456|555 123 457",
                "1234567890123456|1",
                "192.168.100.200|192.168.100.201",
                "12E3|5E2",
                "NO|NO",
                "NA|null|NaN|1",
                "1.5|2,5",
                "13/04/2026|04/13/2026",
                "2026-02-30|2026-03-01",
                "2026-03-01T10:00:00Z|2026-03-01T10:00:00",
                "1.2.3|1.2.4",
                "5%|$5"
            })
    void whatOnlyLooksTypedStaysAsWritten(String cells) {
        assertThat(column(cells, "")).isEqualTo(cells.replaceAll("[^|]+", "'$0'"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '>',
            quoteCharacter = '`',
            value = {
                "03/04/2026|01/01/2026 > 'date_order':'mdy' > '2026-03-04'|'2026-01-01'",
                "13/04/26 > 'date_order':'dmy' > '2026-04-13'",
                "1,234|5 > 'decimal_separator':'.' > 1234|5",
                "1.234|5 > 'decimal_separator':'.' > 1.234|5",
                "1.234.567|5 > 'decimal_separator':',' > 1234567|5"
            })
    void anAmbiguousColumnStaysTextAndNamesTheSettingThatDecides(String cells, String setting, String expected) {
        assertThat(column(cells, "")).isEqualTo(cells.replaceAll("[^|]+", "'$0'"));
        assertThat(log).contains("WARNING", "'v'", setting.substring(0, setting.indexOf(':')));
        assertThat(column(cells, setting)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"soon|5|6, true", "$5|$6, true", "5|(6), true", "a|b|5, false", "007|8, false"})
    void aColumnOfNumbersThatStaysTextIsReported(String cells, boolean reported) {
        column(cells, "");
        assertThat(log.contains("the column stays text")).as(log).isEqualTo(reported);
    }

    @Test
    void theWholeFileDecides() {
        assertThat(read("v\n" + "1\n".repeat(50_000) + "n/a\n", "")).first().isEqualTo("{'v':'1'}");
        assertThat(log).contains("line 50002", "the column stays text", "'null_values'");
        assertThat(read("zip,Phone Number\n10115,5551234567\n", ""))
                .containsExactly("{'zip':'10115','Phone Number':'5551234567'}");
    }

    @Test
    void aLaterFileDoesNotFlipATypeOrAConvention() {
        read("v;code;day\n1;007;13/04/2026\n", "");
        write("b.csv", "v;code;day\n2,5;8;03/04/2026\n12 pcs;9;soon\n");
        assertThat(sync(""))
                .containsExactly("{'v':2.5,'code':'8','day':'2026-04-03'}", "{'v':'12 pcs','code':'9','day':'soon'}");
        assertThat(all("schema").get(1).at("/properties/v/type")).hasToString("[\"number\",\"string\",\"null\"]");
        write("c.csv", "day\n04/13/2026\n03/04/2026\n");
        assertThat(sync("")).containsExactly("{'day':'2026-04-13'}", "{'day':'2026-03-04'}");
    }

    @Test
    void oneFilesDecimalCommaDoesNotMultiplyAnothersNumber() {
        column("1,5", "");
        write("b.csv", "v,other\n1.250,x\n");
        assertThat(sync("")).containsExactly("{'v':'1.250','other':'x'}");
    }

    @Test
    void aLaterAmbiguousValueIsNotGuessed() {
        column("1|2", "");
        write("b.csv", "v;other\n1,234;x\n7;x\n");
        sync("");
        assertThat(values()).isEqualTo("'1,234'|7");
        assertThat(log).contains("decimal_separator");
    }

    @Test
    void settingsChooseTypesAndNulls() {
        assertThat(column("007|NA|", "'columns':{'V':'integer'},'null_values':['NA']"))
                .isEqualTo("7|null|null");
        assertThat(column("1|0", "'columns':{'v':'boolean'}")).isEqualTo("true|false");
        assertThat(column("1|| 2", "'infer_types':false")).isEqualTo("'1'|''|' 2'");
        write("a.csv", "v\n1\nmany\n");
        state = Json.object();
        assertFails("'columns':{'v':'integer'}", "line 3", "'v'");
    }
}
