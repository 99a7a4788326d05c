package dev.singer4j.jsonl;

import dev.singer4j.ExternalException;
import dev.singer4j.protocol.RecordMessage;
import dev.singer4j.protocol.SchemaMessage;
import dev.singer4j.target.Checkpoint;
import dev.singer4j.target.Destination;
import dev.singer4j.target.StreamHeader;
import dev.singer4j.target.StreamSink;
import dev.singer4j.target.TargetContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A folder of JSON Lines files. Records wait in spools, and reach their files only with a commit. */
final class JsonlDestination implements Destination {
    private final TargetContext context;
    private final Path folder;
    private final FileNames names;
    private final Ledger ledger;
    private final Map<String, Spool> spools = new LinkedHashMap<>();

    JsonlDestination(TargetContext context) {
        this.context = context;
        folder = context.get(JsonlTarget.DESTINATION_PATH);
        names = new FileNames(context);
        ledger = new Ledger(folder, context.log());
        try {
            context.awaitLock(folder.toAbsolutePath().normalize().toString(), ledger::tryLock);
            ledger.recover();
        } catch (RuntimeException e) {
            ledger.close();
            throw e;
        }
    }

    @Override
    public Checkpoint checkpoint() {
        return ledger.checkpoint(context.stateId());
    }

    @Override
    public StreamSink open(StreamHeader header) {
        return new FileSink(header);
    }

    @Override
    public void commit(Checkpoint checkpoint, boolean last) {
        try {
            List<Append> appends = new ArrayList<>();
            for (Map.Entry<String, Spool> entry : spools.entrySet()) {
                entry.getValue().seal();
                appends.add(Append.plan(entry.getValue().path, folder.resolve(entry.getKey())));
            }
            spools.clear();
            ledger.commit(context.stateId(), checkpoint, appends);
        } catch (IOException e) {
            throw cannotWrite(e);
        }
    }

    private ExternalException cannotWrite(IOException cause) {
        return ExternalException.of("write in " + folder, cause);
    }

    @Override
    public void close() {
        try (ledger) {
            for (Spool spool : spools.values()) {
                spool.abandon();
            }
            ledger.dropSpools();
        } catch (IOException e) {
            throw cannotWrite(e);
        }
    }

    private final class FileSink implements StreamSink {
        private final String stream;
        private final String fileName;
        private List<String> keys;
        private boolean warnedOfVersions;

        FileSink(StreamHeader header) {
            stream = header.name();
            fileName = names.of(stream);
            keys = header.schema().map(SchemaMessage::keyProperties).orElse(List.of());
        }

        @Override
        public void describe(SchemaMessage schema) {
            keys = schema.keyProperties();
        }

        @Override
        public void write(RecordMessage record) {
            for (String key : keys) {
                if (!record.data().has(key)) {
                    reject(record, "lacks its key field '" + key + "'");
                }
            }
            try {
                Spool spool = spools.get(fileName);
                if (spool == null) {
                    spool = new Spool(
                            ledger.newSpool(), context.get(JsonlTarget.COMPRESSION) == JsonlTarget.Compression.GZIP);
                    spools.put(fileName, spool);
                }
                spool.write(record.data());
            } catch (IOException e) {
                throw cannotWrite(e);
            }
        }

        @Override
        public void activate(long version) {
            if (!warnedOfVersions) {
                warnedOfVersions = true;
                context.log()
                        .warn("Stream '" + stream
                                + "': ignoring ACTIVATE_VERSION, since lines are only ever appended.");
            }
        }

        @Override
        public boolean honoursActivations() {
            return false;
        }

        @Override
        public boolean hasRows() {
            Predicate<String> isOwn = names.anyOf(stream);
            try (Stream<Path> files = Files.list(folder)) {
                return files.anyMatch(file -> isOwn.test(String.valueOf(file.getFileName()))
                        && file.toFile().length() > 0);
            } catch (IOException e) {
                throw ExternalException.of("list " + folder, e);
            }
        }
    }
}
