package dev.singer4j.csv;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.singer4j.protocol.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A file without keys is known by its rows, whatever happens to its name. */
class FileIdentityTest extends CsvTest {
    private static String numbers(int from, int to) {
        return IntStream.range(from, to).mapToObj(n -> n + ",x\n").collect(joining());
    }

    private void copy(String from, String to) throws IOException {
        Files.setLastModifiedTime(write(to, Files.readAllBytes(file(from))), FileTime.fromMillis(86_400_000));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "tx (1).csv",
                "tx - Copy.csv",
                "tx copy 2.csv",
                "Copy of tx.csv",
                "archive/tx.csv",
                "backup/2026/tx.csv"
            })
    void aCopyOrAMoveUnderSuchANameIsSkipped(String name) throws IOException {
        write("tx.csv", "item\napple\n");
        sync("");
        JsonNode before = state;
        copy("tx.csv", name);
        assertThat(sync("")).isEmpty();
        assertThat(notices()).containsExactly("left_out 1");
        state = Json.object();
        assertThat(sync("")).hasSize(1);

        state = before;
        Files.delete(file("tx.csv"));
        assertThat(sync("")).isEmpty();
        append(name, "pear\n");
        assertThat(sync("")).containsExactly("{'item':'pear'}");
    }

    @ParameterizedTest
    @CsvSource({
        "oslo/tx.csv,rome/tx.csv,false",
        "oslo/tx.csv,archive/rome/tx.csv,false",
        "tx.csv,2026/tx.csv,false",
        "mon.csv,tue.csv,true",
        "mon.csv,tue.csv,false",
        "day1/a.csv,day2/a.csv,true",
        "tx.csv,tx-2.csv,false"
    })
    void equalBytesUnderAnotherNameNeedAChoice(String first, String second, boolean removes) throws IOException {
        write(first, "item\napple\n");
        sync("");
        JsonNode before = state;
        copy(first, second);
        if (removes) {
            Files.delete(file(first));
        }
        assertFails("", first, second, "'on_move'");
        assertThat(sync("'on_move':'skip'")).isEmpty();
        state = before;
        assertThat(sync("'on_move':'append'")).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({"in/oslo/tx.csv,processed/oslo/tx.csv,false", "oslo/tx.csv,rome/tx.csv,true"})
    void aFileThatIsPutAwayOrMovedToAnotherFolderIsSkipped(String first, String second, boolean removes)
            throws IOException {
        write(first, "item\napple\n");
        sync("");
        copy(first, second);
        if (removes) {
            Files.delete(file(first));
        }
        assertThat(sync("")).isEmpty();
    }

    @Test
    void anInodeDoesNotMakeANewFileAnOldOne() throws IOException {
        Files.setLastModifiedTime(write("mon.csv", "item\napple\n"), FileTime.fromMillis(1000));
        sync("");
        Files.move(file("mon.csv"), file("tue.csv"));
        write("tue.csv", "item\napple\npear\n");
        assertFails("", "tue.csv", "'on_move'");
        assertThat(sync("'on_move':'append'")).hasSize(2);
    }

    @Test
    void aFileMayStartAsAnotherThatIsStillThere() {
        write("mon.csv", "item\napple\n");
        sync("");
        write("tue.csv", "item\napple\npear\n");
        assertThat(sync("")).hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"tx.bak.csv", "before.csv", "tx.csv.1", "tx.1.csv"})
    void aBackupDoesNotMakeACorrectedFileNew(String backup) throws IOException {
        write("tx.csv", "item\napple\npaer\n");
        sync("");
        copy("tx.csv", backup);
        write("tx.csv", "item\napple\npear\n");
        assertFails("", "tx.csv", "set '");
    }

    @Test
    void aLogOfEqualRowsLosesNoneWhenItIsRotated() throws IOException {
        write("log.csv", "status\nok\n");
        sync("");
        Files.move(file("log.csv"), file("log.1.csv"));
        write("log.csv", "status\nok\n");
        assertThat(sync("")).hasSize(1);
        append("log.csv", "ok\n");
        assertThat(sync("")).hasSize(1);
    }

    @Test
    void aCopyThatIsStillBeingMadeSendsNothing() {
        String text = "n,v\n" + numbers(100, 110);
        write("tx.csv", text);
        sync("");
        for (int length : new int[] {18, 28, text.length()}) {
            write("archive/tx.csv", text.substring(0, length));
            assertThat(sync("")).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aFileThatIsRenamedAfterAKillGoesOnFromItsCheckpoint(boolean olderState) throws IOException {
        write("a.csv", "n,v\n" + numbers(0, 60));
        run("");
        state = all("value").get(0);
        if (olderState) {
            ((ObjectNode) state.at("/bookmarks/e/files/a.csv")).retain("rows", "content");
        }
        Files.move(file("a.csv"), folder.resolve("away"));
        write("other.csv", "n,v\n");
        sync("");
        assertThat(notices()).containsExactly("incomplete 0");
        Files.move(folder.resolve("away"), file("b.csv"));
        assertThat(sync("")).hasSize(35).startsWith("{'n':25,'v':'x'}");
        assertThat(notices()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "*.jsonl", "app.jsonl"})
    void aLogIsFollowedToANameThatThePathDoesNotCover(String path) throws IOException {
        String settings = "'path':'" + path + "'";
        Files.setLastModifiedTime(write("app.jsonl.9", "{\"n\":0}\n"), FileTime.fromMillis(1000));
        write("app.jsonl", "{\"n\":1}\n");
        assertThat(sync(settings)).containsExactly("{'n':1}");
        append("app.jsonl", "{\"n\":2}\n");
        Files.move(file("app.jsonl"), file("app.jsonl.2"));
        write("app.jsonl.1", "{\"n\":3}\n");
        write("app.jsonl", "{\"n\":4}\n");
        assertThat(sync(settings)).containsExactlyInAnyOrder("{'n':2}", "{'n':3}", "{'n':4}");
        assertThat(sync(settings)).isEmpty();
    }

    @Test
    void unfinishedPartsAreLeftOut() throws IOException {
        write("_temporary/0/part-0.csv", "n\n1\n");
        write("_SUCCESS", "{}");
        write("b.csv.filepart", "n\n2\n");
        write("_a.csv", "n\n3\n");
        assertThat(sync("'path':'**/*'")).containsExactly("{'n':3}");
        Files.move(file("_temporary/0/part-0.csv"), file("part-0.csv"));
        assertThat(sync("")).containsExactly("{'n':1}");
    }

    @Test
    void aFolderThatIsNotMountedIsNoticedAndForgetsNothing() throws IOException {
        read("n\n1\n", "");
        Path away = Files.move(file(""), folder.resolve("away"));
        Files.createDirectory(file(""));
        sync("");
        assertThat(notices()).containsExactly("stalled_source 0");
        Files.delete(file(""));
        Files.move(away, file(""));
        assertThat(sync("")).isEmpty();
        sync("'path':'missing/*.csv'");
        assertThat(notices()).containsExactly("incomplete 0");
    }

    private void writeWorkbook(int rows) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (var book = new org.dhatim.fastexcel.Workbook(bytes, "test", "1.0")) {
            for (String name : List.of("Jan", "Feb")) {
                var sheet = book.newWorksheet(name);
                sheet.value(0, 0, "n");
                IntStream.rangeClosed(1, rows).forEach(row -> sheet.value(row, 0, row));
            }
        }
        write("book.xlsx", bytes.toByteArray());
    }

    @Test
    void aSheetThatIsNamedLaterIsReadOnce() throws IOException {
        writeWorkbook(2);
        assertThat(sync("")).hasSize(2);
        writeWorkbook(3);
        assertThat(sync("'sheet':'Jan'")).containsExactly("{'n':3}");
        assertThat(sync("'sheet':'Feb'")).hasSize(3);
    }

    /** Logs grow and are rotated in each style, runs come between the steps of that, and some are killed. */
    @Test
    void aMonthOfRotationsAndKillsSendsEachRowOnce() throws IOException {
        for (int seed = 0; seed < Integer.getInteger("seeds", 20); seed++) {
            Random random = new Random(seed * 7919L);
            Log month = new Log(
                    "s" + seed + "/", List.of("app.%s.csv", "app.csv.%s").get(seed % 2), random);
            for (int day = 0; day < 8; day++) {
                month.grow();
                month.maybeRun();
                if (random.nextBoolean()) {
                    month.rotate();
                }
            }
            month.runOnce(false);
            assertThat(month.loaded)
                    .as(String.join("\n", month.history))
                    .containsExactlyInAnyOrderElementsOf(
                            IntStream.range(0, month.written).boxed().toList());
        }
    }

    private final class Log {
        private final String log;
        private final String rotated;
        private final String settings;
        private final Random random;
        private final boolean truncates;
        private final boolean packs;
        private final List<Integer> loaded = new ArrayList<>();
        private final List<String> history = new ArrayList<>();
        private int written;
        private int files;

        Log(String place, String rotated, Random random) {
            this.random = random;
            this.rotated = place + rotated;
            log = place + "app.csv";
            settings = "'path':'" + place + "app*'";
            truncates = random.nextBoolean();
            packs = random.nextBoolean();
            state = Json.object();
            write(log, "n,v\n");
        }

        void grow() throws IOException {
            int from = written;
            written += random.nextInt(2, 45);
            append(log, numbers(from, written));
        }

        void rotate() throws IOException {
            for (int n = files++; n > 0; n--) {
                String end = packs ? ".gz" : "";
                Files.move(file(rotated.formatted(n) + end), file(rotated.formatted(n + 1) + end));
            }
            maybeRun();
            String first = rotated.formatted(1);
            if (truncates) {
                write(first, Files.readAllBytes(file(log)));
            } else {
                Files.move(file(log), file(first));
            }
            maybeRun();
            write(log, "n,v\n");
            if (packs) {
                Path packed = write(first + ".gz", gzip(Files.readAllBytes(file(first))));
                if (random.nextBoolean()) {
                    Files.setLastModifiedTime(packed, Files.getLastModifiedTime(file(first)));
                }
                maybeRun();
                Files.delete(file(first));
            }
        }

        void maybeRun() {
            if (random.nextBoolean()) {
                runOnce(random.nextBoolean());
            }
        }

        void runOnce(boolean killed) {
            int exit = run(settings);
            assertThat(exit)
                    .as(String.join("\n", history) + FileIdentityTest.this.log)
                    .isZero();
            int states = all("value").size();
            int left = killed ? random.nextInt(states) : states;
            for (int i = 0; left > 0; i++) {
                JsonNode message = messages.get(i);
                if (message.has("record")) {
                    loaded.add(message.at("/record/n").asInt());
                } else if (message.has("value")) {
                    state = message.get("value");
                    left--;
                }
            }
            history.add(Arrays.toString(file(log).getParent().toFile().list())
                    + (killed ? " killed: " : ": ")
                    + state.at("/bookmarks/e/files")
                            .toString()
                            .replaceAll(",\"(content|size|checksum|modified|changed|inode)\":[^,}]*", ""));
            if (!killed) {
                assertThat(notices()).as(String.join("\n", history)).doesNotContain("incomplete 0");
            }
        }
    }
}
