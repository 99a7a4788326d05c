package dev.singer4j.conformance;

import static dev.singer4j.conformance.Messages.json;
import static dev.singer4j.conformance.Messages.ofStream;
import static dev.singer4j.conformance.Messages.record;
import static dev.singer4j.conformance.Messages.records;
import static dev.singer4j.conformance.Messages.schema;
import static org.assertj.core.api.Assertions.assertThat;

import dev.singer4j.protocol.Json;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class JsonlIT extends Suite<JsonlStore> {
    private static final String KEYLESS = schema("n:integer");

    JsonlIT() {
        super(JsonlStore::new);
    }

    @Nested
    class State extends StateSuite {
        State() {
            super(JsonlStore::new);
        }
    }

    @Nested
    class Crashes extends CrashSuite {
        Crashes() {
            super(JsonlStore::new);
        }
    }

    @Test
    void recordsAreCopiedByteForByteAsValidJson() {
        store.load(
                KEYLESS,
                records(
                        "{'n': 1.10, 'big':12345678901234567890123,'s':'é\\u0000\\n'}",
                        "{'n':NaN,'o':{'i':-Infinity}}"));
        assertThat(store.contents("t"))
                .containsExactly(
                        "{\"n\": 1.10, \"big\":12345678901234567890123,\"s\":\"é\\u0000\\n\"}",
                        "{\"n\":\"NaN\",\"o\":{\"i\":\"-Infinity\"}}");
    }

    @Test
    void thePeersSettingsNameTheFiles() {
        store.configure("{'do_timestamp_file':true,'custom_name':'all'}");
        store.load(KEYLESS, record("{'n':1}"), ofStream("u", record("{'n':2}")), record("{'n':3}"));
        File[] files = store.out().toFile().listFiles(File::isFile);
        assertThat(files)
                .singleElement()
                .satisfies(file -> assertThat(file.getName()).matches("all-\\d{8}T\\d{6}\\.jsonl"));
        assertThat(files[0]).hasContent("{\"n\":1}\n{\"n\":2}\n{\"n\":3}\n");
    }

    @Test
    void gzipFilesGrowByWholeMembers() throws IOException {
        store.configure("{'compression':'gzip'}");
        store.load(KEYLESS, record("{'n':1}"));
        store.tryLoad(KEYLESS, record("{'n':9}"), "cut").failedNaming("line 3");
        store.load(KEYLESS, record("{'n':2}"));
        try (InputStream in =
                new GZIPInputStream(Files.newInputStream(store.out().resolve("t.jsonl.gz")))) {
            assertThat(in).hasContent("{\"n\":1}\n{\"n\":2}\n");
        }
    }

    @Test
    void noStreamNameLeavesTheFolderOrSharesAFile() {
        List<String> names = List.of(
                "../up", "/abs", "..", ".singer/state", "a/b", "a%2Fb", "nul\\u0000", "é".repeat(400), "é".repeat(401));
        store.load(names.stream().map(name -> ofStream(name, record("{'n':1}"))).toArray(String[]::new));
        assertThat(store.folder.toFile().list()).containsExactlyInAnyOrder("out", "target.json");
        assertThat(store.out().toFile().listFiles(File::isFile))
                .hasSize(names.size())
                .allSatisfy(file -> assertThat(file).hasContent("{\"n\":1}"));
    }

    @Test
    void bytesThatOthersWroteAreNeverCut() throws IOException {
        store.load(KEYLESS, record("{'n':1}"));
        Files.writeString(store.out().resolve("t.jsonl"), "theirs, with no newline", StandardOpenOption.APPEND);
        store.tryLoad(KEYLESS, record("{'n':9}"), "cut").failedNaming("line 3");
        store.load(KEYLESS, record("{'n':2}"));
        assertThat(store.contents("t")).containsExactly("{\"n\":1}", "theirs, with no newline", "{\"n\":2}");
    }

    /** Lays out what a kill leaves at each point of a commit that appends two lines. */
    @ParameterizedTest
    @CsvSource({
        "'', 1 2 3",
        "{2}/{, 1 2 3",
        "{2}/{3}/, 1 2 3",
        "{2}/{3}/{theirs}/, 1 2 3 theirs",
        "{2}/{theirs}/, 1 2 theirs 3",
        "{theirs}/, 1 theirs 2 3"
    })
    void anInterruptedCommitIsCompleted(String alreadyAppended, String expected) throws IOException {
        Path ledger = Files.createDirectories(store.out().resolve(".singer"));
        Files.writeString(store.out().resolve("t.jsonl"), "{1}\n" + alreadyAppended.replace('/', '\n'));
        Files.writeString(ledger.resolve("1.spool"), "{2}\n{3}\n");
        Files.writeString(ledger.resolve("2.spool"), "{uncommitted}\n");
        Files.write(
                ledger.resolve("commit.json"),
                Json.bytes(
                        json(
                                "{'format_version':1,'states':{'default':{'state':{'n':3},'streams':{}}},'appends':[{'spool':'1.spool','file':'t.jsonl','offset':4}]}")));
        assertThat(store.state()).isEqualTo(json("{'n':3}"));
        assertThat(String.join(" ", store.contents("t"))).isEqualTo(expected.replaceAll("\\w+", "{$0}"));
        assertThat(ledger.toFile().list()).containsExactlyInAnyOrder("lock", "state.json");
    }

    @Test
    void theSharedCasesAreCopied() throws IOException {
        try (Stream<Path> files = Files.list(Executables.shared("cases"))) {
            for (Path file : files.filter(
                            path -> path.toString().endsWith(".singer") && !path.endsWith("state-ahead-of-data.singer"))
                    .toList()) {
                JsonlStore fresh = anotherStore();
                fresh.shell("$TARGET <" + file).succeeded();
                List<JsonNode> sent = Files.readAllLines(file).stream()
                        .map(Json::parse)
                        .filter(message -> message.has("record"))
                        .map(message -> Json.parse(Json.text(message.get("record"))))
                        .toList();
                assertThat(fresh.contents("parts").stream()
                                .map(line -> new JsonMapper().readTree(line).toString()))
                        .as(file.toString())
                        .isEqualTo(sent.stream()
                                .map(record -> new JsonMapper()
                                        .readTree(Json.text(record))
                                        .toString())
                                .toList());
            }
        }
        SharedMaterialSuite.loadMeltanoStreams(store);
        assertThat(store.contents("test_no_pk")).hasSize(8);
    }

    @Nested
    class Repeats extends RepeatsSuite {
        Repeats() {
            super(JsonlStore::new);
        }
    }
}
