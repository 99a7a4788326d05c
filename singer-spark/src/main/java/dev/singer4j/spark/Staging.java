package dev.singer4j.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.singer4j.ExternalException;
import dev.singer4j.protocol.Json;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.UUID;
import java.util.function.LongPredicate;
import java.util.zip.Deflater;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.SerializableConfiguration;
import tools.jackson.databind.node.ObjectNode;

/** The records of micro-batches that Spark may still ask for: gzipped JSON Lines in {@code staged/BATCH} under the source's checkpoint. */
final class Staging implements Serializable {
    private static final long serialVersionUID = 1;
    private static final int BUFFER_BYTES = 1 << 16;

    private final String root;
    private final SerializableConfiguration hadoop;

    Staging(String checkpointLocation) {
        root = new Path(checkpointLocation, "staged").toString();
        hadoop = new SerializableConfiguration(
                SparkSession.active().sessionState().newHadoopConf());
    }

    private FileSystem files() throws IOException {
        return new Path(root).getFileSystem(hadoop.value());
    }

    /** A name that no other attempt has. It is relative, so that a checkpoint can be moved. */
    String newFile(long batch, int shard) {
        return batch + "/" + shard + "-" + UUID.randomUUID() + ".jsonl.gz";
    }

    /** Writes a first record and all that follow it, and returns their number. */
    long write(String file, ObjectNode first, Records rest) {
        long count = 0;
        try (OutputStream out =
                new BufferedOutputStream(fastGzip(files().create(new Path(root, file), false)), BUFFER_BYTES)) {
            for (ObjectNode record = first; record != null; record = rest.next()) {
                out.write(Json.exactText(record).getBytes(UTF_8));
                out.write('\n');
                count++;
            }
        } catch (IOException e) {
            throw ExternalException.of("stage records in " + root, e);
        }
        return count;
    }

    private static OutputStream fastGzip(OutputStream out) throws IOException {
        return new GZIPOutputStream(out, BUFFER_BYTES) {
            {
                def.setLevel(Deflater.BEST_SPEED);
            }
        };
    }

    /** The reading fails unless it finds the expected number of records. */
    Records read(String file, long expected) {
        Path path = new Path(root, file);
        try {
            return new StagedRecords(new GZIPInputStream(files().open(path), BUFFER_BYTES), path.toString(), expected);
        } catch (IOException e) {
            throw StagedRecords.unreadable(path.toString(), e);
        }
    }

    void delete(LongPredicate batches) {
        try {
            FileSystem files = files();
            for (FileStatus folder :
                    files.exists(new Path(root)) ? files.listStatus(new Path(root)) : new FileStatus[0]) {
                String name = folder.getPath().getName();
                if (name.matches("\\d{1,18}") && batches.test(Long.parseLong(name))) {
                    files.delete(folder.getPath(), true);
                }
            }
        } catch (IOException e) {
            throw ExternalException.of("clear " + root, e);
        }
    }
}
