package dev.singer4j.conformance;

import static dev.singer4j.conformance.Messages.json;
import static dev.singer4j.conformance.Messages.record;
import static dev.singer4j.conformance.Messages.schema;
import static dev.singer4j.conformance.Messages.state;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.singer4j.protocol.Json;
import dev.singer4j.sql.SqlTable;
import dev.singer4j.tapsql.SqlTap;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Names and values that look like SQL, paths, markup or terminal codes stay text, from the source to the reports. */
class HostileTextIT {
    private static final List<String> TEXTS = List.of(
            "<script>alert(1)</script>",
            "\033[2J\u009b2J\007",
            "x\"; DROP TABLE _singer_state; --",
            "o'); DELETE FROM _singer_state; --",
            "`a` [b] ?1 :c $1 $$ %s %_ {fn now()} /*",
            "back\\slash\\",
            "../../up",
            "/dev/null",
            "..",
            "select",
            "_singer_state",
            "_load_id",
            "rowid",
            "pg_class",
            "line\nbreak\t\\.\n",
            " ");

    /** What no source database takes for a name. */
    private static final List<String> WORSE = List.of("", "nul\0", "twin", "TWIN", "sqlite_master", "é".repeat(5000));

    private static final List<String> ALL =
            Stream.concat(TEXTS.stream(), WORSE.stream()).toList();

    @TempDir
    Path folder;

    /** A stream of each name, keyed by a field of that name, with a list of that name in an object. */
    private static String messages() {
        return ALL.stream()
                .flatMap(text -> {
                    ObjectNode schema = (ObjectNode) Json.parse(schema("", text));
                    ObjectNode row = Json.object().put(text, "key").put("said", text);
                    row.putObject("in").putArray(text).add(text);
                    return Stream.of(schema, (ObjectNode) Json.parse(record(row)))
                            .map(message -> Json.text(message.put("stream", text.isEmpty() ? "t" : text)));
                })
                .collect(joining("\n", "", "\n"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"sqlite", "duckdb", "postgres"})
    void eachStreamKeepsATableOfItsOwn(String kind) {
        try (SqlStore store = SqlStore.of(kind, folder)) {
            store.configure(kind.equals("duckdb") ? "{'parquet_path':'" + folder.resolve("a/b/parquet") + "'}" : "{}");
            assertThat(store.load(messages(), state("{'n':1}")).err()).doesNotContainPattern("[\\p{Cc}&&[^\\n\\t]]");
            store.load(messages());
            assertThat(store.state()).isEqualTo(json("{'n':1}"));
            List<String> rows = store.everything();
            assertThat(rows).hasSameSizeAs(ALL);
            for (String text : ALL) {
                String stored = kind.equals("postgres") && text.contains("\0") ? "__v_raw=\"nul\\u0000\"" : "=" + text;
                assertThat(rows)
                        .as(text)
                        .anyMatch(row -> row.contains("said" + stored) && row.contains("value" + stored + "}"));
            }
            if (kind.equals("duckdb")) {
                assertThat(folder.resolve("a/b/parquet").toFile().list()).hasSize(2 * ALL.size());
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"sqlite", "postgresql"})
    void tapSqlReadsAndResumesTablesOfAnyName(String family) {
        try (SourceDatabase source = SourceDatabase.of(family, folder)) {
            ObjectNode config = Json.object().put("url", source.url()).put("checkpoint_rows", 1);
            for (String text : TEXTS) {
                String name = SqlTable.quote(text);
                source.execute(
                        "CREATE TABLE " + name + " (" + name + " integer PRIMARY KEY, said text)",
                        "INSERT INTO " + (family.equals("postgresql") ? "public." : "") + name + " VALUES (1, '"
                                + text.replace("'", "''") + "')");
                config.withObjectProperty("streams").putObject(text).put("replication_key", text);
            }
            Path file = Executables.write(folder.resolve("tap.json"), Json.text(config));
            List<JsonNode> messages = Result.of(new SqlTap(), "", Map.of(), "--config", file.toString())
                    .succeeded()
                    .lines();
            assertThat(messages.stream()
                            .filter(message -> message.has("record"))
                            .map(message -> message.get("record")))
                    .containsExactlyInAnyOrderElementsOf(TEXTS.stream()
                            .map(text -> Json.object().put(text, 1).put("said", text))
                            .toList());

            Path state = Executables.write(folder.resolve("state.json"), Json.text(messages.get(messages.size() - 1)));
            assertThat(Result.of(new SqlTap(), "", Map.of(), "--config", file.toString(), "--state", state.toString())
                            .succeeded()
                            .records())
                    .isZero();
        }
    }

    @Test
    void filesReportsAndTheTerminalGetOnlyText() throws IOException {
        Executables.write(folder.resolve("input"), messages());
        Executables.write(folder.resolve("singer.yml"), """
                pipelines:
                  p: {tap: [sh, -c, cat input], capabilities: [state], target: target-jsonl, target_config: {destination_path: a/b/out}}
                """);
        Result result = Executables.shell(
                        folder,
                        "singer run --debug && singer report && { singer-check stream --report check.html <input || true; }")
                .succeeded();
        assertThat(result.out() + result.err()).doesNotContainPattern("[\\p{Cc}&&[^\\n\\t]]");
        assertThat(folder.resolve("a/b/out").toFile().list((parent, name) -> !name.startsWith(".")))
                .hasSameSizeAs(ALL);
        assertThat(folder.resolve("a").toFile().list()).containsExactly("b");
        for (String page : List.of("singer-report.html", "check.html")) {
            assertThat(folder.resolve(page)).content(UTF_8).contains("&lt;").doesNotContain("<script>", "\033", "\0");
        }
    }
}
