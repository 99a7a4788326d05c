package dev.singer4j.csv;

import static org.assertj.core.api.Assertions.assertThat;

import dev.singer4j.protocol.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class KeysTest extends CsvTest {
    private static final String KEYS = "'keys':['id']";

    /** The last run's records as id=v, with a star on each repeat. */
    private List<String> sent() {
        return messages.stream()
                .filter(message -> message.has("record"))
                .map(message -> message.at("/record/id").asString() + "="
                        + message.at("/record/v").asString() + (message.has("x-singer4j") ? "*" : ""))
                .toList();
    }

    private List<String> change(String name, String rows, String settings) {
        write(name, "id,v\n" + rows.replace(' ', '\n') + "\n");
        sync(settings);
        return sent();
    }

    private List<String> change(String name, String rows) {
        return change(name, rows, KEYS);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "1.1|1.10|1.2|1.20",
                "1.5|2.5",
                "1000|1,000",
                "0|-0",
                "2026-03-01|2026/3/1",
                "9:30|09:30",
                "yes|Y|no",
                "1| 1|1 ",
                "2026-03-01|2026-03-01 "
            })
    void twoSpellingsAreTwoKeys(String cells) {
        read("id;v\n" + cells.replace("|", ";x\n") + ";x\n", KEYS);
        assertThat(all("record")).map(record -> record.get("id").stringValue()).containsExactly(cells.split("\\|"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '>',
            value = {
                "Y|N > T|F",
                "1|2 > 3|1 |4",
                "3| 1 > 1",
                "13/03/2026 > 2026-03-13",
                "13/03/2026 > 13/3/2026",
                "13/03/2026 > 03/13/2026",
                "9:30 > 09:30"
            })
    void aSecondSpellingInAnotherFileIsAnotherKeyOrAStop(String first, String second) {
        read("id,v\n" + first.replace("|", ",a\n") + ",a\n", KEYS);
        write("b.csv", "id,v\n" + second.replace("|", ",b\n") + ",b\n");
        assertFails(KEYS, "b.csv", "another spelling", "'columns'");
        state = Json.object();
        sync(KEYS);
        assertThat(all("record")).map(record -> record.get("id")).doesNotHaveDuplicates();
    }

    @Test
    void aBooleanKeyStopsAtNewWordsOnceAFileHasGone() throws IOException {
        change("a.csv", "Y,a N,b");
        Files.delete(file("a.csv"));
        assertThat(change("b.csv", "Y,c")).containsExactly("true=c");
        write("c.csv", "id,v\nF,d\n");
        assertFails(KEYS, "another spelling", "'columns'");
    }

    @Test
    void alignedNumbersAreStillTypedKeys() {
        assertThat(read("id,v\n  9,a\n 10,b\n", KEYS)).containsExactly("{'id':9,'v':'a'}", "{'id':10,'v':'b'}");
    }

    @Test
    void theWarningForAnAmbiguousKeySaysToLoadTheTableAfresh() {
        change("a.csv", "01/03/2026,a");
        assertThat(log).contains("'date_order'", "load its table afresh", "01/03/2026");
        tapSettings.putObject("stream_maps").putObject("e").put("id", "md5(id)");
        read("id,v\n01/03/2026,a\n", "");
        assertThat(log).contains("'date_order'").doesNotContain("01/03/2026", "afresh");
    }

    @Test
    void wholeNumbersAndDatesAreStillTypedKeys() {
        assertThat(read("id,day\n7,3/13/2026\n", "'keys':['id','day']")).containsExactly("{'id':7,'day':'2026-03-13'}");
    }

    @Test
    void aNumericKeyStaysSoAndStopsAtACollision() {
        change("a.csv", "1.1,a 2.50,b", KEYS + ",'columns':{'id':'number'}");
        write("b.csv", "id,v\n2.50,c\n3.10,d\n");
        assertThat(sync(KEYS)).containsExactly("{'id':2.50,'v':'c'}", "{'id':3.10,'v':'d'}");
        write("c.csv", "id,v\n1.10,e\n");
        assertFails(KEYS, "1.10", "line 2", "c.csv", "'columns'");
        assertThat(sync(KEYS + ",'columns':{'id':'number'}")).hasSize(1);
    }

    @Test
    void aWholeKeyStopsAtASpellingThatAGoneFileMayHaveHad() throws IOException {
        change("a.csv", "7,a");
        Files.delete(file("a.csv"));
        write("b.csv", "id,v\n7.0,b\n");
        assertFails(KEYS, "7.0", "'columns'");
    }

    @Test
    void aCorrectedFileSendsOnlyTheCorrectionsThatWin() {
        change("1.csv", "1,a 2,a 3,a");
        change("2.csv", "1,b");
        assertThat(change("1.csv", "1,fixed 4,new 2,fixed 3,a")).containsExactly("4=new", "2=fixed");
    }

    @Test
    void withoutHashesOfItsRowsItStillDoesNotOverwriteALaterFile() {
        change("1.csv", "1,a 2,a");
        change("2.csv", "1,b");
        state.at("/bookmarks/e/files").forEach(mark -> ((ObjectNode) mark).remove("hashes"));
        assertThat(change("1.csv", "1,fixed 2,a")).containsExactly("2=a");
    }

    @Test
    void aKeyThatIsTakenOutFallsBackOrIsNoticed() {
        change("1.csv", "1,a");
        change("2.csv", "1,b 2,b 3,b 4,b");
        assertThat(change("2.csv", "3,b 4,b")).containsExactly("1=a*");
        assertThat(notices()).contains("stale_rows 1");
    }

    @Test
    void aLateFileIsSentWholeAndTheWinnersAreRepeated() {
        change("2.csv", "1,b 3,b");
        JsonNode before = state;
        assertThat(change("1.csv", "1,a 2,a")).containsExactly("1=a", "2=a", "1=b*");
        state = before;
        assertThat(change("1.csv", "1,a 2,a", KEYS + ",'file_order':'arrival'")).containsExactly("1=a", "2=a");
    }

    @ParameterizedTest
    @CsvSource({"mar.csv,apr.csv", "x_31-03-2026.csv,x_01-04-2026.csv", "f3a9c01b.csv,0b7d44e2.csv"})
    void namesThatSayNothingOfTheirOrderNeedAChoice(String first, String second) {
        change(first, "1,a");
        write(second, "id,v\n1,b\n");
        assertFails(KEYS, first, second, "'file_order'");
    }

    @ParameterizedTest
    @ValueSource(strings = {"processed/2.csv", "3.csv.1"})
    void aFileThatIsPutAwayOrRotatedDoesNotOutrankNewerOnes(String name) throws IOException {
        String settings = KEYS + ",'path':'**/*'";
        change(name, "1,old", settings);
        assertThat(change("3.csv", "1,new", settings)).containsExactly("1=new");
    }

    /** Files come in any order, grow, are corrected and renamed, and runs are killed. */
    @Test
    void afterAnyHistoryTheLastFileWins() throws IOException {
        for (int seed = 0; seed < Integer.getInteger("seeds", 20); seed++) {
            Random random = new Random(seed * 7919L);
            String place = "s" + seed + "/";
            Map<String, List<String>> files = new TreeMap<>();
            Map<String, String> table = new TreeMap<>();
            state = Json.object();
            for (int step = 0; step < 14; step++) {
                String name = random.nextInt(6) + ".csv";
                String free = random.nextInt(6) + ".csv";
                if (files.containsKey(name) && !files.containsKey(free) && random.nextInt(3) == 0) {
                    Files.move(file(place + name), file(place + free));
                    files.put(free, files.remove(name));
                } else {
                    List<String> rows = files.computeIfAbsent(name, first -> new ArrayList<>());
                    edit(rows, random, step);
                    write(place + name, "id,v\n" + String.join("\n", rows) + "\n");
                }
                for (boolean killed : new boolean[] {true, false}) {
                    assertThat(run(KEYS + ",'path':'" + place + "'")).as(log).isZero();
                    load(
                            killed
                                    ? random.nextInt(all("value").size())
                                    : all("value").size(),
                            table);
                }
                Map<String, String> expected = new TreeMap<>();
                files.values()
                        .forEach(rows ->
                                rows.forEach(row -> expected.put(row.split(",", -1)[0], row.split(",", -1)[1])));
                assertThat(table).as("seed %d, step %d", seed, step).containsAllEntriesOf(expected);
            }
        }
    }

    private static void edit(List<String> rows, Random random, int step) {
        int at = random.nextInt(rows.size() + 1);
        switch (at == rows.size() || rows.size() < 4 ? 0 : random.nextInt(4)) {
            case 0 ->
                IntStream.range(0, random.nextInt(1, 40))
                        .forEach(n -> rows.add(random.nextInt(30) + ",v" + step + "x" + n));
            case 1 -> rows.set(at, random.nextInt(30) + ",fixed" + step);
            case 2 -> rows.remove(at);
            default -> Collections.shuffle(rows, random);
        }
    }

    private void load(int states, Map<String, String> table) {
        for (int i = 0, left = states; left > 0; i++) {
            JsonNode message = messages.get(i);
            if (message.has("record")) {
                table.put(
                        message.at("/record/id").asString(),
                        message.at("/record/v").asString());
            } else if (message.has("value")) {
                state = message.get("value");
                left--;
            }
        }
    }
}
