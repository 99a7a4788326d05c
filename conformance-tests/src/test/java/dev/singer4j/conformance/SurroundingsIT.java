package dev.singer4j.conformance;

import static dev.singer4j.conformance.Messages.json;
import static dev.singer4j.conformance.Messages.record;
import static dev.singer4j.conformance.Messages.schema;
import static dev.singer4j.conformance.Messages.state;
import static org.assertj.core.api.Assertions.assertThat;

import dev.singer4j.csv.CsvTap;
import dev.singer4j.protocol.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The executables among closed streams, folders that they may not write in, and odd locales. */
class SurroundingsIT {
    private static final String ROW = schema("id:integer", "id") + "\n" + record("{'id':1}") + "\n" + state("{'n':1}");

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {">&-", "<&- >&-"})
    void aTapWithoutAStdoutFails(String closed) {
        Executables.write(folder.resolve("a.csv"), "id\n1\n");
        Executables.write(folder.resolve("tap.json"), Json.text(json("{'files':[{'entity':'a','path':'a.csv'}]}")));
        Executables.shell(folder, "tap-csv --config tap.json " + closed).failedNaming("write to stdout");
    }

    @Test
    void aTargetNeedsItsStdinAndStdoutButNoStderr() {
        JsonlStore store = new JsonlStore(folder);
        Executables.write(folder.resolve("input"), ROW);
        store.shell("$TARGET <&-").failedNaming("read the input");
        store.shell("$TARGET <input >&-").failedNaming("write to stdout");
        assertThat(store.state()).isEqualTo(json("{'n':1}"));
        assertThat(store.shell("$TARGET --input input <&- 2>&-").succeeded().lines())
                .containsExactly(json("{'n':1}"));
        assertThat(store.contents("t")).containsExactly("{\"id\":1}", "{\"id\":1}");
    }

    /** Runs a command as a user who is not root, with a read-only installation and home. */
    private Result unprivileged(Store store, String command) {
        return store.shell("""
                export HOME=$PWD/read-only PATH=$PWD/read-only/bin:$PATH
                as=; [ "$(id -u)" = 0 ] && as='setpriv --reuid=65534 --regid=65534 --clear-groups'
                $as env\s""" + command);
    }

    @Test
    void aFolderThatCannotBeWrittenIsNamedAndBlocksNoLaterRun() {
        Executables.write(folder.resolve("input"), ROW);
        Executables.shell(
                        folder,
                        "chmod 755 . && mkdir read-only && cp -r '%s'/{bin,lib} read-only && chmod 555 read-only"
                                .formatted(Executables.ROOT.resolve("dist")))
                .succeeded();
        for (String kind : List.of("jsonl", "sqlite", "duckdb")) {
            Store store = Store.of(kind, folder);
            store.config();
            Executables.shell(folder, "chmod 555 .").succeeded();
            unprivileged(store, "$TARGET <input").failedNaming(folder.toString(), "permission is denied");
            Executables.shell(folder, "chmod 777 .").succeeded();
            unprivileged(store, "$TARGET <input").succeeded();
            assertThat(store.everything()).hasSize(1);
        }

        SqliteStore store = new SqliteStore(folder);
        Executables.write(folder.resolve("tap.json"), "{\"url\": \"sqlite:test.db\"}");
        for (String command : List.of(
                "$TARGET <input",
                "tap-sql --config tap.json",
                "singer run --tap tap-orders-sim --target target-jsonl")) {
            unprivileged(store, "TMPDIR=read-only " + command).failedNaming("in read-only", "set TMPDIR");
        }
    }

    /** Turkish has two letters I, and Egyptian Arabic and Thai have their own digits and calendar. */
    @ParameterizedTest
    @CsvSource({
        "sqlite, tr, TR, Pacific/Chatham",
        "duckdb, ar, EG, Asia/Kathmandu",
        "postgres, tr, TR, Pacific/Chatham",
        "jsonl, th, TH -Duser.variant=TH, Pacific/Chatham"
    })
    void localeAndZoneChangeNoValue(String kind, String language, String country, String zone) throws IOException {
        Path odd = Files.createDirectory(folder.resolve("İş 数据"));
        Executables.write(odd.resolve("GİRİŞ.CSV"), """
                ID§TITLE§PRICE§ACTIVE§DAY§SEEN§PAID_AT
                1§Iıİi 数§1234.50§TRUE§1 APRIL 2026§2026-09-27 02:50:00§2026-04-05T03:00:00+13:45
                """);
        Path config = Executables.write(
                odd.resolve("tap.json"),
                Json.text(json("{'delimiter':'§','files':[{'entity':'FIŞ_LIST','path':'" + odd
                        + "/GİRİŞ.CSV','keys':['ID']}]}")));
        try (Store plain = Store.of(kind, folder);
                Store store = Store.of(kind, odd)) {
            plain.run(Result.of(new CsvTap(), "", Map.of(), "--config", config.toString())
                            .succeeded()
                            .out())
                    .succeeded();
            Result run = store.shell(
                            "LC_ALL=C TZ=%s SINGER_JAVA_OPTS='-Duser.language=%s -Duser.country=%s' singer run sipariş --tap tap-csv --tap-config \"$PWD/tap.json\" --target %s --target-config target.json"
                                    .formatted(zone, language, country, store.executable()))
                    .succeeded();
            assertThat(run.out())
                    .containsPattern("^sipariş: succeeded in \\d+\\.\\d+ s")
                    .contains("FIŞ_LIST");
            assertThat(run.err()).containsPattern("Loaded 1 record .* in \\d+\\.\\d+ s");
            assertThat(store.everything())
                    .isEqualTo(plain.everything())
                    .singleElement()
                    .asString()
                    .contains("Iıİi 数", "1234.5", "2026-04-01", "2026-09-27T02:50:00");
        }
    }
}
