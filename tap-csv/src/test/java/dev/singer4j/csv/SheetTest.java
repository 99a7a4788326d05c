package dev.singer4j.csv;

import static org.assertj.core.api.Assertions.assertThat;

import dev.singer4j.protocol.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.stream.IntStream;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.junit.jupiter.api.Test;

class SheetTest extends CsvTest {

    private void writeWorkbook(int rows) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (Workbook workbook = new Workbook(out, "test", "1.0")) {
            workbook.newWorksheet("Cover").value(0, 0, "Exported today");
            Worksheet sheet = workbook.newWorksheet("Parts");
            sheet.value(0, 0, "Parts list");
            List<String> names = List.of("zip code", "price", "day", "at", "clock", "ok");
            IntStream.range(0, names.size()).forEach(column -> sheet.value(2, column, names.get(column)));
            for (int row = 3; row < 3 + rows; row++) {
                sheet.value(row, 0, 120 + row);
                sheet.style(row, 0).format("00000").set();
                sheet.value(row, 1, row == 3 ? new BigDecimal("1.234") : new BigDecimal("19.989999999999998"));
                sheet.style(row, 1).format("[Red]0.00\" days\"").set();
                sheet.value(row, 2, LocalDate.of(2026, 4, row));
                sheet.style(row, 2).format("mm/dd/yy").set();
                sheet.value(row, 3, LocalDateTime.of(2026, 3, 1, 23, 59, 59));
                sheet.style(row, 3).format("d.m.yyyy h:mm").set();
                sheet.value(row, 4, 0.5);
                sheet.style(row, 4).format("h:mm").set();
                sheet.value(row, 5, true);
            }
            Worksheet other = workbook.newWorksheet("Notes");
            other.value(0, 0, "note");
            other.value(1, 0, "hello");
        }
        write("a.xlsx", out.toByteArray());
    }

    @Test
    void cellsKeepTheirRealTypesAndANewRowIsAllThatIsSentAgain() throws IOException {
        writeWorkbook(1);
        assertThat(sync(""))
                .containsExactly(
                        "{'zip code':'00123','price':1.234,'day':'2026-04-03','at':'2026-03-01T23:59:59','clock':'12:00:00','ok':true}");
        assertThat(log).contains("'Parts' as the 'sheet'");
        writeWorkbook(2);
        assertThat(sync("")).singleElement().asString().contains("'price':19.99,'day':'2026-04-04'");
    }

    @Test
    void theSheetCanBeChosen() throws IOException {
        writeWorkbook(1);
        assertFails("'sheet':'Stock'", "[Cover, Parts, Notes]", "'sheet'");
        assertThat(sync("'sheet':'notes'")).containsExactly("{'note':'hello'}");
    }

    @Test
    void aFileOfAnotherKindIsNamed() throws IOException {
        writeWorkbook(1);
        assertFails("'path':'a.xlsx','format':'csv'", "a.xlsx", "is not text");
        write("a.xlsx", "id\n1\n");
        assertFails("", "a.xlsx", "workbook");
    }

    @Test
    void aStoredNumberIsNeverRegroupedAndATextIsNeverGuessed() throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (Workbook workbook = new Workbook(out, "test", "1.0")) {
            Worksheet sheet = workbook.newWorksheet("Sheet");
            List<List<String>> texts = List.of(List.of("typed", "mixed", "stored"), List.of("1.200", "2,5"));
            for (int row = 0; row < texts.size(); row++) {
                for (int column = 0; column < texts.get(row).size(); column++) {
                    sheet.value(row, column, texts.get(row).get(column));
                }
            }
            sheet.value(2, 1, 1.234);
            sheet.value(2, 2, 1.234);
        }
        write("a.xlsx", out.toByteArray());
        assertThat(sync(""))
                .containsExactly(
                        "{'typed':'1.200','mixed':'2,5','stored':null}",
                        "{'typed':null,'mixed':'1.234','stored':1.234}");
        assertThat(log).contains("'typed' of 'e' is ambiguous", "'decimal_separator'");
        state = Json.object();
        assertThat(sync("'decimal_separator':','"))
                .containsExactly(
                        "{'typed':1200,'mixed':2.5,'stored':null}", "{'typed':null,'mixed':1.234,'stored':1.234}");
    }
}
