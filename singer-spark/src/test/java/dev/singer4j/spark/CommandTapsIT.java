package dev.singer4j.spark;

import static dev.singer4j.spark.Cluster.batch;
import static dev.singer4j.spark.Cluster.catchUp;
import static dev.singer4j.spark.Cluster.filesIn;
import static dev.singer4j.spark.Cluster.stream;
import static dev.singer4j.spark.Cluster.with;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.singer4j.catalog.Catalog;
import dev.singer4j.catalog.CatalogEntry;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.execution.ExplainMode;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CommandTapsIT {
    private static final String SECRET = System.getenv("SINGER_TEST_TOKEN");

    @TempDir
    Path folder;

    private ScriptTap tap;

    @BeforeEach
    void writeTap() throws IOException {
        tap = ScriptTap.of(folder, "`id`:{`type`:`integer`},`name`:{`type`:`string`}", "{`id`:1,`name`:`a`}");
    }

    private static String trace(Throwable failure) {
        StringWriter text = new StringWriter();
        failure.printStackTrace(new PrintWriter(text));
        return text.toString();
    }

    @Test
    void runsAsOneTaskWithTheQuerysColumnsSelected() throws IOException {
        Dataset<Row> names = batch(tap.options()).load().select("name");

        assertThat(names.collectAsList()).containsExactly(RowFactory.create("a"));
        assertThat(names.rdd().getNumPartitions()).isOne();
        Catalog catalog = Catalog.of(tap.given("--catalog"), "It");
        assertThat(catalog.entries()).extracting(CatalogEntry::selected).containsExactly(true, false);
        assertThat(Stream.of("id", "name"))
                .map(field -> catalog.entries()
                        .get(0)
                        .metadata(List.of("properties", field))
                        .get("selected")
                        .booleanValue())
                .containsExactly(false, true);
    }

    @Test
    void aTapWithoutDiscoveryNeedsTypesAndMustAnnounceTheStream() {
        Map<String, String> options =
                with(with(tap.options(), "capabilities", "state"), "types", "id int, name string");

        assertThat(batch(options).load().collectAsList()).containsExactly(RowFactory.create(1, "a"));
        assertThatThrownBy(() -> batch(with(options, "stream", "thing")).load().count())
                .hasMessageContaining("ended without announcing the stream 'thing'");
    }

    @Test
    void aTapThatFailsAfterItsRowsCommitsNothing() throws IOException {
        tap.endingWith("echo '{`type`:`STATE`,`value`:{`n`:1}}'; echo `ERROR bad key $SINGER_TEST_TOKEN` >&2; exit 3");

        assertThat(trace(catchThrowable(() -> batch(tap.options()).load().collectAsList())))
                .contains("sh exited 3: ERROR bad key ***")
                .doesNotContain(SECRET);
        assertThatThrownBy(() -> catchUp(stream(tap.options()), folder)).hasMessageContaining("sh exited 3");
        assertThat(filesIn(folder.resolve("checkpoint/offsets"))).isEmpty();
    }

    @Test
    void resumesFromItsStateAndLeavesNoSecretInPlansOrCheckpoints() throws Exception {
        tap.endingWith("echo '{`type`:`STATE`,`value`:{`n`:1.00000000000000000001}}'");
        catchUp(stream(tap.options()), folder);
        catchUp(stream(tap.options()), folder);

        assertThat(tap.given("--state")).hasToString("{\"n\":1.00000000000000000001}");
        assertThat(tap.given("--config").path("api_key").stringValue()).isEqualTo(SECRET);
        assertThat(batch(tap.options()).load().queryExecution().explainString(ExplainMode.fromString("extended")))
                .contains("sh.things")
                .doesNotContain(SECRET);
        for (Path file : filesIn(folder.resolve("checkpoint"))) {
            assertThat(new String(Files.readAllBytes(file), UTF_8)).doesNotContain(SECRET);
        }
    }

    @Test
    void refusesAStateThatIsMissingOrHoldsASecret() throws IOException {
        tap.endingWith("echo '{`type`:`STATE`,`value`:{`currently_syncing`:`things`,`bookmarks`:{`things`:{}}}}'");
        assertThatThrownBy(() -> catchUp(stream(tap.options()), folder)).hasMessageContaining("sends no state");

        tap.endingWith("echo '{`type`:`STATE`,`value`:{`key`:`" + SECRET + "`}}'");
        assertThatThrownBy(() -> catchUp(stream(tap.options()), folder))
                .hasMessageContaining("puts a secret of its settings in its state");
    }

    @Test
    void keepsATokenThatTheTapRotates() throws IOException {
        tap.endingWith("echo '{`api_key`:`rotated-key`}' >`$config`");
        Dataset<Row> things = batch(tap.options()).load();

        things.collectAsList();
        things.count();

        assertThat(tap.given("--config").path("api_key").stringValue()).isEqualTo("rotated-key");
    }

    @Test
    void aQueryWithoutATriggerStopsCleanly() throws Exception {
        tap.endingWith("echo '{`type`:`STATE`,`value`:{`n`:1}}'");
        CountDownLatch loaded = new CountDownLatch(1);
        StreamingQuery query = stream(tap.options())
                .writeStream()
                .option("checkpointLocation", folder.resolve("checkpoint").toString())
                .foreachBatch((Dataset<Row> rows, Long id) -> loaded.countDown())
                .start();
        assertThat(loaded.await(1, TimeUnit.MINUTES)).isTrue();
        while (query.isActive()
                && !(query.lastProgress() != null && query.status().message().startsWith("Getting offsets"))) {
            Thread.sleep(10);
        }

        query.stop();

        assertThat(query.exception().isEmpty()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"config", "api_key"})
    void refusesInlineSettingsWithoutShowingThem(String option) {
        Map<String, String> options = with(tap.options(), option, "{\"api_key\": \"" + SECRET + "\"}");

        assertThat(trace(catchThrowable(() -> batch(options).load())))
                .contains("ConfigException", "file")
                .doesNotContain(SECRET);
    }
}
