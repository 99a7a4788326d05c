package dev.singer4j.conformance;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Small workbooks that unpack to more than the heap. */
class WorkbookLimitsIT {
    @TempDir
    Path folder;

    /** Between its start and end, the shared texts have 400 pieces, in which ... stands for a megabyte. */
    @ParameterizedTest
    @CsvSource({
        "'',<si><t>...</t></si>,'',a third of the heap",
        "<si><t>,...,</t></si>,16 MiB",
        "<si>,<r><t>...</t></r>,</si>,16 MiB"
    })
    void aLimitIsNamedWithTheFileAndLine(String start, String piece, String end, String limit) throws IOException {
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(folder.resolve("big.xlsx")))) {
            zip.setLevel(Deflater.BEST_SPEED);
            add(zip, "xl/workbook.xml", "<workbook><sheets><sheet name='S' id='a'/></sheets></workbook>");
            add(
                    zip,
                    "xl/_rels/workbook.xml.rels",
                    "<Relationships><Relationship Id='a' Target='s.xml'/></Relationships>");
            add(
                    zip,
                    "xl/s.xml",
                    "<worksheet><sheetData><row r='7'><c t='s'><v>399</v></c></row></sheetData></worksheet>");
            add(zip, "xl/sharedStrings.xml", "<sst>" + start);
            byte[] megabyte = piece.replace("...", "x".repeat(1 << 20)).getBytes(UTF_8);
            for (int i = 0; i < 400; i++) {
                zip.write(megabyte);
            }
            zip.write((end + "</sst>").getBytes(UTF_8));
        }
        Executables.write(folder.resolve("tap.yml"), "files: [{entity: e, path: big.xlsx}]");
        Executables.shell(folder, "SINGER_JAVA_OPTS=-Xmx256m tap-csv --config tap.yml")
                .failedNaming("Line 7 of big.xlsx", limit);
    }

    private static void add(ZipOutputStream zip, String name, String text) throws IOException {
        zip.putNextEntry(new ZipEntry(name));
        zip.write(text.getBytes(UTF_8));
    }
}
