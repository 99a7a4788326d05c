package dev.singer4j.pipeline;

import com.dynatrace.hash4j.distinctcount.HyperLogLog;
import dev.singer4j.cli.Log;
import dev.singer4j.cli.Progress;
import dev.singer4j.protocol.MessageSink;
import dev.singer4j.protocol.RecordMessage;
import dev.singer4j.protocol.SchemaMessage;
import dev.singer4j.protocol.StreamMarker;
import dev.singer4j.schema.ContentHash;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Counts the records that pass, and estimates their distinct keys. The tap's thread feeds it. */
final class Meter {
    private static final int PRECISION = 14;

    /** What has been read of one stream. */
    static final class Read {
        final Progress.Counter counter;
        String bookmarkKey;
        List<String> keys = List.of();
        long withoutKey;
        boolean resumed;

        @Nullable
        HyperLogLog sketch;

        Read(Progress.Counter counter, String bookmarkKey) {
            this.counter = counter;
            this.bookmarkKey = bookmarkKey;
        }
    }

    private final Progress progress;
    private final Map<String, Read> streams = Collections.synchronizedMap(new LinkedHashMap<>());

    Meter(Log log) {
        progress = new Progress(log);
    }

    Map<String, Read> streams() {
        return new LinkedHashMap<>(streams);
    }

    private Read of(String stream) {
        Read read = streams.get(stream);
        return read == null ? streams.computeIfAbsent(stream, name -> new Read(progress.counter(name), name)) : read;
    }

    MessageSink before(MessageSink sink) {
        return message -> {
            if (message instanceof RecordMessage record) {
                count(of(record.stream()), record.record());
            } else if (message instanceof SchemaMessage schema) {
                of(schema.stream()).keys = schema.keyProperties();
                of(schema.stream()).resumed |= schema.marker()
                        .filter(marker -> marker.from().isPresent() || marker.has(StreamMarker.Trait.BACKFILL))
                        .isPresent();
                of(schema.stream()).bookmarkKey =
                        schema.marker().flatMap(StreamMarker::bookmark).orElse(schema.stream());
            }
            sink.accept(message);
        };
    }

    private static void count(Read stream, ObjectNode record) {
        stream.counter.increment();
        if (stream.keys.isEmpty()) {
            stream.withoutKey++;
            return;
        }
        long hash = 0;
        for (String key : stream.keys) {
            hash = ContentHash.combine(hash, ContentHash.of(record.path(key)));
        }
        if (stream.sketch == null) {
            stream.sketch = HyperLogLog.create(PRECISION);
        }
        stream.sketch.add(hash);
    }
}
