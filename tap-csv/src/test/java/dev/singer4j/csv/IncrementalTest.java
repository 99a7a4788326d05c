package dev.singer4j.csv;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class IncrementalTest extends CsvTest {

    @Test
    void onlyNewRowsAreSentHoweverTheFileIsSavedAgain() {
        read("Exported 1 March\nid,item\n1,a\n1,a\n", "");
        assertThat(sync("")).isEmpty();
        write("a.csv", "Exported 1 March\nid,item\n1,a\n1,a\n1,a\n");
        assertThat(sync("")).hasSize(1);
        write("a.csv", "Exported 2 March\r\nID;Item\r\n1;\"a\"\r\n1;a\r\n1;a\r\n2;b");
        assertThat(sync("")).containsExactly("{'id':2,'item':'b'}");
    }

    @Test
    void aGrownFileKeepsItsLineNumbers() {
        read("id,item\n1,\"a\nb\"\n", "");
        write("a.csv", "id,item\n1,\"a\nb\"\n2,c,surplus\n");
        assertFails("", "line 4");
    }

    @Test
    void aLastLineWithoutANewlineIsLoadedAndNoticedIfItGrows() {
        assertThat(read("id,item\n1,bo", "")).hasSize(1);
        write("a.csv", "id,item\n1,bo\n2,nu");
        assertThat(sync("")).containsExactly("{'id':2,'item':'nu'}");
        write("a.csv", "id,item\n1,bo\n2,nut\n");
        assertFails("", "a.csv", "last line", "'keys'", "'on_rewrite'");
        assertThat(sync("'keys':'id'")).endsWith("{'id':2,'item':'nut'}");
    }

    @Test
    void aRewriteOfTheSameSizeAndTimeIsNoticed() throws IOException {
        read("id\n1\n", "");
        FileTime time = Files.getLastModifiedTime(folder.resolve("data/a.csv"));
        Files.setLastModifiedTime(write("a.csv", "id\n2\n"), time);
        assertFails("", "rewritten");
        assertThat(sync("'on_rewrite':'append'")).containsExactly("{'id':2}");
    }

    @Test
    void replaceRereadsEveryFileAsASnapshotUnlessOneHasGone() throws IOException {
        write("b.csv", "id\n5\n");
        read("id\n1\n", "");
        write("a.csv", "id\n2\n");
        assertThat(sync("'on_rewrite':'replace'")).containsExactly("{'id':2}", "{'id':5}");
        assertThat(messages.get(0).get("x-singer4j"))
                .hasToString("{\"tap\":\"tap-csv\",\"snapshot\":true,\"inferred\":true,\"last\":true}");

        Files.delete(folder.resolve("data/b.csv"));
        assertThat(sync("'on_rewrite':'replace'")).isEmpty();
        assertThat(messages.get(0).at("/x-singer4j/snapshot").asBoolean()).isFalse();
        write("a.csv", "id\n3\n");
        assertFails("'on_rewrite':'replace'", "b.csv", "have gone");
    }

    @Test
    void aFileThatIsMovedOrComesBackIsNotReadAgain() throws IOException {
        read("id\n1\n", "");
        Files.move(folder.resolve("data/a.csv"), folder.resolve("data/a-1.csv"));
        write("a.csv", "id\n2\n");
        assertThat(sync("")).containsExactly("{'id':2}");
        Files.delete(folder.resolve("data/a.csv"));
        Files.delete(folder.resolve("data/a-1.csv"));
        assertThat(sync("")).isEmpty();
        write("a.csv", "id\n2\n");
        assertThat(sync("")).isEmpty();
    }

    @Test
    void rotationAndCompressionDoubleNothing() throws IOException {
        Path data = write("log.1.csv", "id\n1\n").getParent();
        write("log.csv", "id\n2\n");
        sync("");
        Path packed = data.resolve("log.2.csv.gz");
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(packed))) {
            Files.copy(data.resolve("log.1.csv"), out);
        }
        Files.setLastModifiedTime(packed, Files.getLastModifiedTime(data.resolve("log.1.csv")));
        Files.move(
                Files.writeString(data.resolve("log.csv"), "3\n", StandardOpenOption.APPEND),
                data.resolve("log.1.csv"),
                StandardCopyOption.REPLACE_EXISTING);
        write("log.csv", "id\n4\n");
        assertThat(sync("")).containsExactly("{'id':3}", "{'id':4}");
        assertThat(sync("")).isEmpty();
    }

    @Test
    void resumingFromAnyCheckpointSendsExactlyTheRest() {
        write("b.jsonl", "{\"n\":1}\n".repeat(60));
        write("c.csv", "n\n" + "1.5\n".repeat(70));
        List<String> whole = read("n;day\n" + "1;03/04/2026\n".repeat(100) + "2;13/04/2026\n", "");
        int sent = 0;
        int checkpoints = 0;
        for (JsonNode message : messages) {
            sent += message.has("record") ? 1 : 0;
            if (message.has("value")) {
                state = message.get("value");
                assertThat(sync("")).isEqualTo(whole.subList(sent, whole.size()));
                checkpoints++;
            }
        }
        assertThat(checkpoints).isGreaterThan(5);
    }
}
