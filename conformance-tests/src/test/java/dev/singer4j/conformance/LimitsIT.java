package dev.singer4j.conformance;

import static dev.singer4j.conformance.Messages.json;
import static dev.singer4j.conformance.Messages.record;
import static dev.singer4j.conformance.Messages.records;
import static dev.singer4j.conformance.Messages.state;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.tomakehurst.wiremock.client.WireMock;
import dev.singer4j.protocol.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Input past a stated limit is refused as that, also under a heap that could not hold the limit. */
class LimitsIT {
    private static final String SMALL_HEAP = "export SINGER_JAVA_OPTS=-Xmx256m; ";

    @TempDir
    Path folder;

    private void write(String name, String json) {
        Executables.write(folder.resolve(name), Json.text(json(json)));
    }

    private void pipeline(String tapScript, String capability) {
        write(
                "singer.yml",
                "{'pipelines':{'p':{'tap':['sh','-c','%s'],'capabilities':['%s'],'target':'target-jsonl'}}}"
                        .formatted(tapScript, capability));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            target-jsonl </dev/zero                                       | line 1 is longer than 67108864 bytes
            target-jsonl <batch.json                                      | Line 1 of the BATCH file /dev/zero is longer
            tap-csv --config /dev/zero                                    | config file /dev/zero is larger than 256 MiB
            tap-orders-sim --state /dev/zero                              | state file /dev/zero is larger than 256 MiB
            tap-csv --config <(head -c 200000000 /dev/zero)               | Ran out of memory
            target-jsonl -c roomy.json < <(head -c 200000000 /dev/zero)   | Ran out of memory
            """)
    void aLargerHeapIsAskedForOnlyWhereItWouldHelp(String command, String complaint) {
        write(
                "batch.json",
                "{'type':'BATCH','stream':'t','encoding':{'format':'jsonl'},'manifest':['file:///dev/zero']}");
        write("roomy.json", "{'max_message_bytes':300000000}");
        Executables.shell(folder, SMALL_HEAP + command).failedNaming(complaint);
    }

    @ParameterizedTest
    @CsvSource({"state, longer than 67108864 bytes", "discover, larger than 256 MiB"})
    void theRunnerHoldsACommandToTheSameLimits(String capability, String complaint) {
        pipeline("cat /dev/zero", capability);
        Executables.shell(folder, SMALL_HEAP + "singer run").failedNaming(complaint);
    }

    @Test
    void anAnswerPastTheLimitIsRefused() throws IOException {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        try (OutputStream gzip = new GZIPOutputStream(body)) {
            for (int mebibytes = 0; mebibytes < 257; mebibytes++) {
                gzip.write(new byte[1 << 20]);
            }
        }
        try (MockApi api = new MockApi()) {
            api.serveInTurn(
                    "/a", WireMock.ok().withHeader("Content-Encoding", "gzip").withBody(body.toByteArray()));
            write("tap.json", "{'client':{'base_url':'" + api.base() + "'},'resources':['a']}");
            Executables.shell(folder, SMALL_HEAP + "tap-rest --config tap.json").failedNaming("over 256 MiB");
        }
    }

    @Test
    void aRecordThatOutgrowsTheHeapFailsTheRunAndKeepsTheLastCommit() {
        SqliteStore store = new SqliteStore(folder);
        store.load(record("{'n':1}"), state("{'n':1}"));
        Executables.write(
                folder.resolve("input"),
                records("{'n':2}", "{'a':[" + "{},".repeat(4_000_000) + "1]}") + "\n" + state("{'n':2}"));
        store.shell(SMALL_HEAP + "$TARGET <input").failedNaming("Ran out of memory", "SINGER_JAVA_OPTS");
        assertThat(store.rows("SELECT n FROM t")).containsExactly("1");
        assertThat(store.state()).isEqualTo(json("{'n':1}"));
    }
}
