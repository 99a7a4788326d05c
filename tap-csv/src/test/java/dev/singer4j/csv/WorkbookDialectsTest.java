package dev.singer4j.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The ways in which writers spell a workbook's XML. */
class WorkbookDialectsTest extends CsvTest {
    private static final String STRICT = "http://purl.oclc.org/ooxml/";
    private static final String HEADER = "<row>" + text("id") + text("v") + "</row>";
    private static final String STYLES = """
            <styleSheet><numFmts><numFmt numFmtId='50' formatCode='0.00'/></numFmts>
            <cellStyleXfs><xf numFmtId='14'/></cellStyleXfs>
            <cellXfs><xf/><xf numFmtId='14'/><xf numFmtId='22'/><xf numFmtId='21'/><xf numFmtId='50'/><xf numFmtId='32'/></cellXfs>
            <dxfs><dxf><numFmt numFmtId='50' formatCode='yyyy'/></dxf></dxfs></styleSheet>""";

    private final Map<String, String> parts = new HashMap<>();

    private static String text(String text) {
        return "<c t='inlineStr'><is><t>" + text + "</t></is></c>";
    }

    private static String link(String id, String type, String target) {
        return "<Relationship Id='" + id + "' Type='" + STRICT + "officeDocument/relationships/" + type + "' Target='"
                + target + "'/>";
    }

    /** Writes a strict workbook whose first sheet is a chart, and whose parts have unusual names. */
    private void writeWorkbook(String settings, String rows) throws IOException {
        parts.put(
                "_rels/.rels", "<Relationships>" + link("a", "officeDocument", "/book/main.xml") + "</Relationships>");
        parts.put(
                "book/_rels/main.xml.rels",
                "<Relationships>" + link("c", "chartsheet", "chart.xml") + link("s", "worksheet", "../Sheets/one.xml")
                        + link("t", "sharedStrings", "texts.xml") + link("f", "styles", "styles.xml")
                        + "</Relationships>");
        parts.put(
                "book/main.xml",
                "<x:workbook xmlns:x='" + STRICT + "spreadsheetml/main' xmlns:r='" + STRICT
                        + "officeDocument/relationships'><x:sheets><x:sheet name='Chart' r:id='c'/><x:sheet name='Data' r:id='s'/></x:sheets>"
                        + settings + "</x:workbook>");
        parts.put("sheets\\one.xml", "<worksheet><sheetData>" + rows + "</sheetData></worksheet>");
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(out)) {
            for (Map.Entry<String, String> part : parts.entrySet()) {
                zip.putNextEntry(new ZipEntry(part.getKey()));
                zip.write(part.getValue().getBytes(UTF_8));
            }
        }
        write("a.xlsx", out.toByteArray());
    }

    private void writeCells(String settings, String... cells) throws IOException {
        StringBuilder rows = new StringBuilder(HEADER);
        List.of(cells).forEach(cell -> rows.append("<row><c><v>1</v></c>" + cell + "</row>"));
        writeWorkbook(settings, rows.toString());
    }

    @Test
    void rowsAndCellsWithoutAPlaceFollowTheOneBefore() throws IOException {
        writeWorkbook(
                "",
                "<row r='2'>" + text("Birds") + "</row><row r='5'>" + text("id") + text("a") + text("b") + "</row>"
                        + "<row><c><v>1</v></c><c/><c><v>2</v></c></row>"
                        + "<row r='1'><c r='B7'><v>4</v></c><c><v>5</v></c><c r='A7'><v>3</v></c></row>");
        assertThat(sync("")).containsExactly("{'id':1,'a':null,'b':2}", "{'id':3,'a':4,'b':5}");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '~',
            value = {
                "<c t='s'><v>0</v></c>|'大阪'",
                "<c t='s'><v>1</v></c>|'a\\r b_x000D_'",
                "<c t='inlineStr'><is><t>京都</t><rPh><t>キョウト</t></rPh></is></c>|'京都'",
                "<c t='str'><f>A1</f><v>a_x0009_b &amp; <![CDATA[<c>]]></v></c>|'a\\tb & <c>'",
                "<c t='str'><f>A1</f><v/></c>|null",
                "<c t='e'><f>1/0</f><v>#DIV/0!</v></c>|'#DIV/0!'",
                "<c><f>A2-1</f><v>0</v></c>|0",
                "<c t='b'><v>1</v></c>|true",
                "<c t='d'><v>2026-05-06</v></c>|'2026-05-06'",
                "<c t='d' s='1'><v>2026-05-06T00:00:00.000Z</v></c>|'2026-05-06'",
                "<c t='d' s='2'><v>2026-05-06</v></c>|'2026-05-06T00:00:00'",
                "<c t='d' s='2'><v>2026-05-06T09:59:59.99999979045243</v></c>|'2026-05-06T10:00:00'",
                "<c t='d' s='3'><v>1899-12-31T08:30:00</v></c>|'08:30:00'",
                "<c t='d'><v>08:30:00</v></c>|'08:30:00'",
                "<c s='1'><v>2958465</v></c>|'9999-12-31'",
                "<c s='4'><v>46000.5</v></c>|46000.5",
                "<c s='5'><v>0.75</v></c>|'18:00:00'",
                "<c s='99'><v>1.5E+3</v></c>|1500",
                "<c><v>123456789012345678</v></c>|'123456789012345678'",
                "<c><v>NaN</v></c>|'NaN'"
            })
    void aCellIsReadAsASpreadsheetShowsIt(String cell, String value) throws IOException {
        parts.put("book/styles.xml", STYLES);
        parts.put(
                "book/texts.xml",
                "<sst><si><t>大阪</t><rPh><t>オオサカ</t></rPh></si><si><r><t>a_x000D_</t></r><r><rPr><b/></rPr><t> b_x005F_x000D_</t></r></si></sst>");
        writeCells("", cell);
        assertThat(sync("'header_row':1")).containsExactly("{'id':1,'v':" + value + "}");
    }

    @Test
    void daysMayCountFrom1904() throws IOException {
        parts.put("book/styles.xml", STYLES);
        writeCells("<x:workbookPr date1904='true'/>", "<c s='1'><v>366</v></c>");
        assertThat(sync("")).containsExactly("{'id':1,'v':'1905-01-01'}");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '~',
            value = {
                "<c><f>A3*2</f><v/></c>|a formula without a stored result",
                "<c t='str'><f t='shared' si='0'/></c>|a formula without a stored result",
                "<c><f>A3*2</f><v>0</v></c>|a formula without a stored result",
                "<c t='s'><v>7</v></c>|a text that the workbook lacks"
            })
    void aCellWithoutItsValueMakesABadRow(String cell, String cause) throws IOException {
        writeCells("<x:calcPr fullCalcOnLoad='1'/>", "<c><v>5</v></c>", cell);
        assertFails("", "a.xlsx", "ine 3", cause);
        assertThat(sync("'on_bad_row':'skip'")).containsExactly("{'id':1,'v':5}");
    }

    @Test
    void aResultOfZeroAmongOthersIsAResult() throws IOException {
        writeCells("<x:calcPr fullCalcOnLoad='1'/>", "<c><f>A2-1</f><v>0</v></c>", "<c><f>A3+1</f><v>2</v></c>");
        assertThat(sync("")).containsExactly("{'id':1,'v':0}", "{'id':1,'v':2}");
    }

    @Test
    void aSheetThatBreaksOffIsNotTakenForAShortOne() throws IOException {
        writeWorkbook("", HEADER + "<row><c><v>1</v></c></row><row><c><v>");
        assertFails("", "a.xlsx", "not a whole");
    }
}
