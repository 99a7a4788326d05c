package dev.singer4j.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.singer4j.cli.Console;
import dev.singer4j.protocol.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.node.ObjectNode;

class HalfWrittenTest extends CsvTest {
    @ParameterizedTest
    @ValueSource(strings = {"12", "1234,D", "1234,\"Di", "1234,Di,\"8"})
    void aShortLastLineWaitsForItsEnd(String cut) {
        assertThat(read("id,name,n\n7,Al,1\n" + cut, "")).hasSize(1);
        assertThat(notices()).containsExactly("waiting 0");
        write("a.csv", "id,name,n\n7,Al,1\n1234,Di,800\n");
        assertThat(sync("")).containsExactly("{'id':1234,'name':'Di','n':800}");
    }

    @Test
    void itLoadsOnceALaterRunFindsItUnchanged() {
        assertThat(read("id;name\n12", "")).isEmpty();
        assertThat(sync("")).containsExactly("{'id':12,'name':null}");
        assertThat(sync("")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"csv", "jsonl"})
    void aGrowingFileMayBeReadAfterAnyByte(String format) {
        String row = format.equals("csv")
                ? "%1$d,\"crème\nbrûlée\",%1$d\r\n"
                : "{\"id\":%1$d,\"v\":\"crème\\nbrûlée\",\"n\":%1$d}\n";
        String start = (format.equals("csv") ? "id,v,n\r\n" : "") + row.formatted(100);
        byte[] whole = (start + row.formatted(200) + row.formatted(300)).getBytes(UTF_8);
        List<String> sent = new ArrayList<>();
        for (int length = start.getBytes(UTF_8).length; length <= whole.length; length++) {
            write("a." + format, Arrays.copyOf(whole, length));
            sent.addAll(sync(""));
        }
        assertThat(sent)
                .isEqualTo(Stream.of(100, 200, 300)
                        .map("{'id':%1$d,'v':'crème\\nbrûlée','n':%1$d}"::formatted)
                        .toList());
    }

    @Test
    void aCutHeaderNamesNoColumn() {
        assertThat(read("name,i", "'keys':['id']")).isEmpty();
        write("a.csv", "name,id\nAl,1\n");
        assertThat(sync("'keys':['id']")).containsExactly("{'name':'Al','id':1}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "id,v\n1,a\n2"})
    void aFileThatIsBeingWrittenAgainReplacesNothing(String part) {
        read("id,v\n1,a\n2,b\n", "'on_rewrite':'replace'");
        write("a.csv", part);
        assertThat(sync("'on_rewrite':'replace'")).isEmpty();
        assertThat(messages.get(0).at("/x-singer4j/snapshot").asBoolean()).isFalse();
        write("a.csv", "id,v\n1,a\n2,b\n3,c\n");
        assertThat(sync("'on_rewrite':'replace'")).containsExactly("{'id':3,'v':'c'}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"csv", "jsonl", "json"})
    void aCutGzipStopsTheRunEvenWhereBadRowsAreSkipped(String format) throws IOException {
        byte[] whole = gzip(
                (format.equals("csv") ? "n\n" + "1\n".repeat(90_000) : "{\"n\":1}\n".repeat(90_000)).getBytes(UTF_8));
        for (int length : new int[] {5, whole.length / 2, whole.length - 3}) {
            write("a." + format + ".gz", Arrays.copyOf(whole, length));
            assertFails("'on_bad_row':'skip'", ".gz is cut short");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"n\n", "n\n7\n8\n9\n"})
    void aFileThatIsReplacedBetweenThePassesFailsTheRun(String other) {
        write("b.csv", "n\n2\n3\n");
        ObjectNode config = Json.object();
        config.putArray("files").addObject().put("entity", "e").put("path", file("").toString());
        OutputStream out = new OutputStream() {
            private boolean replaced;

            @Override
            public void write(int next) {
                if (!replaced) {
                    replaced = true;
                    HalfWrittenTest.this.write("b.csv", other);
                }
            }
        };
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        // More than the tap can hold back, so that it writes before it comes to the second file.
        write("a.csv", "n\n" + "1\n".repeat(200_000));
        Console console =
                new Console(InputStream.nullInputStream(), out, new PrintStream(err, true, UTF_8), Map.of(), false);
        assertThat(new CsvTap()
                        .run(
                                console,
                                "--config",
                                write("../config.json", Json.bytes(config)).toString()))
                .isOne();
        assertThat(err.toString(UTF_8)).contains("b.csv was replaced or cut");
    }
}
