package dev.singer4j.csv;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.singer4j.protocol.Json;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

class LargeRowsTest extends CsvTest {
    private static final CsvDialect COMMAS = new CsvDialect(',', '"', Optional.empty(), false);

    @ParameterizedTest
    @ValueSource(strings = {"csv", "jsonl", "json"})
    void aFileOfLargeRowsNeedsLittleMemory(String format) throws IOException, InterruptedException {
        boolean csv = format.equals("csv");
        String row = (csv ? "1,%s\n" : "{\"id\":1,\"text\":\"%s\"}\n").formatted("x".repeat(1 << 20));
        Path file = write("a." + format, (csv ? "id,text\n" : "") + row.repeat(80));
        ObjectNode config = Json.object();
        config.putArray("files").addObject().put("entity", "e").put("path", file.toString());
        Process tap = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx64m",
                        "-cp",
                        System.getProperty("java.class.path"),
                        CsvTap.class.getName(),
                        "--config",
                        write("../config.json", Json.bytes(config)).toString())
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
        assertThat(tap.errorReader().lines()).anyMatch(line -> line.contains("Sent 80 records"));
        assertThat(tap.waitFor()).isZero();
    }

    @Test
    void aLackOfMemoryIsNotTakenForABadRow() {
        Reader failing = new StringReader("") {
            @Override
            public int read(char[] buffer, int offset, int length) {
                throw new OutOfMemoryError();
            }
        };
        assertThatThrownBy(new DelimitedRows(failing, COMMAS, 0, false)::next).isInstanceOf(OutOfMemoryError.class);
    }

    @Test
    void theWidestHeaderMayRepeatOneName() {
        assertThat(read("a,".repeat(16_383) + "a\n" + "1,".repeat(16_383) + "2\n", ""))
                .singleElement()
                .asString()
                .startsWith("{'a':1,'a_2':1,")
                .endsWith("'a_16384':2}");
    }
}
