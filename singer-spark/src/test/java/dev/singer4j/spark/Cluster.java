package dev.singer4j.spark;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.Trigger;

/** The tests' one Spark: a driver here and two executor processes, on loopback. It ends with this JVM. */
final class Cluster {
    static final SparkSession SPARK = start();

    private Cluster() {}

    private static SparkSession start() {
        Path build = Path.of("target").toAbsolutePath();
        String testJar = build.resolve("spark-home/tests.jar").toString();
        ToolProvider.findFirst("jar")
                .orElseThrow()
                .run(
                        System.out,
                        System.err,
                        "-cf",
                        testJar,
                        "-C",
                        build.resolve("test-classes").toString(),
                        ".");
        String jars = Arrays.stream(build.resolve("jars").toFile().listFiles())
                .map(File::toString)
                .collect(joining(","));
        return SparkSession.builder()
                .master("local-cluster[2,1,512]")
                .config("spark.jars", jars + "," + testJar)
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.driver.bindAddress", "127.0.0.1")
                .config("spark.ui.enabled", false)
                .config("spark.executor.memory", "512m")
                .config("spark.executor.extraJavaOptions", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
                .config("spark.task.maxFailures", 2)
                .config("spark.sql.shuffle.partitions", 2)
                .config("spark.sql.session.timeZone", "America/New_York")
                .config("spark.sql.datetime.java8API.enabled", true)
                .config(
                        "spark.sql.warehouse.dir",
                        build.resolve("spark-home/warehouse").toString())
                .getOrCreate();
    }

    static DataFrameReader batch(Map<String, String> options) {
        return SPARK.read().format("singer").options(options);
    }

    static Dataset<Row> stream(Map<String, String> options) {
        return SPARK.readStream().format("singer").options(options).load();
    }

    /** Appends what is new to the Parquet files in {@code folder/out}, and returns the number of rows read. */
    static long catchUp(Dataset<Row> stream, Path folder) throws Exception {
        return batchSizes(stream, folder).stream().mapToLong(size -> size).sum();
    }

    /** As {@link #catchUp}, with the rows of each micro-batch. */
    static List<Long> batchSizes(Dataset<Row> stream, Path folder) throws Exception {
        StreamingQuery query = stream.writeStream()
                .trigger(Trigger.AvailableNow())
                .option("checkpointLocation", folder.resolve("checkpoint").toString())
                .start(folder.resolve("out").toString());
        query.awaitTermination();
        return Arrays.stream(query.recentProgress())
                .map(progress -> progress.numInputRows())
                .toList();
    }

    static Dataset<Row> output(Path folder) {
        return SPARK.read().parquet(folder.resolve("out").toString());
    }

    static Map<String, String> with(Map<String, String> options, String key, String value) {
        Map<String, String> more = new HashMap<>(options);
        more.put(key, value);
        return more;
    }

    static List<Path> filesIn(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(file ->
                            Files.isRegularFile(file) && !file.toString().endsWith(".crc"))
                    .toList();
        }
    }
}
