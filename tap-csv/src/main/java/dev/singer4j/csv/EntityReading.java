package dev.singer4j.csv;

import dev.singer4j.ConfigException;
import dev.singer4j.DataException;
import dev.singer4j.protocol.Json;
import dev.singer4j.schema.FieldType;
import dev.singer4j.tap.ResumableStream;
import dev.singer4j.tap.Shard;
import dev.singer4j.tap.StreamDefinition;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** One run over an entity's files. */
final class EntityReading implements ResumableStream.Reading, ResumableStream.Part {
    private final String entity;
    private final Notes notes;
    private final FileTracker tracker;
    private final OtherShares others;
    private final EntitySchema schema;
    private final List<FileRead> reads = new ArrayList<>();
    private final StreamDefinition definition;
    private final boolean resumed;
    private final boolean replaces;
    private final Shard shard;
    private final List<String> shardKeys;
    private ObjectNode bookmark = Json.object();
    private @Nullable FileRead current;

    EntityReading(String entity, List<Source> sources, JsonNode bookmark, Stores stores, Shard shard, Notes notes) {
        this.entity = entity;
        this.notes = notes;
        tracker = new FileTracker(bookmark);
        schema = new EntitySchema(bookmark);
        boolean firstRun = !bookmark.has("files");
        checkShardable(sources, shard);
        List<DataFile> all = find(sources, stores, firstRun);
        List<String> keys = keys(sources);
        // Of two rows with one key the later wins, which only holds if one shard sends both.
        Map<Boolean, List<DataFile>> byOwner = all.stream()
                .collect(Collectors.partitioningBy(file ->
                        shard.isWhole() || !keys.isEmpty() || shard.owns(entity, StringNode.valueOf(file.name()))));
        List<DataFile> files = byOwner.getOrDefault(true, List.of());
        others = new OtherShares(bookmark, byOwner.getOrDefault(false, List.of()));
        Moves moves = new Moves(!keys.isEmpty(), notes);
        List<FileTracker.Pending> pending = tracker.pending(files, moves, notes);
        boolean startsOver = pending.stream()
                        .map(FileTracker.Pending::start)
                        .filter(FileStart::rewritten)
                        .filter(start -> replacesOnRewrite(start.parsed().file, keys))
                        .count()
                > 0;
        if (startsOver) {
            checkNothingIsGone(files);
            tracker.forgetAll();
            pending = tracker.pending(files, moves, notes);
        }
        resumed = !firstRun && !startsOver;
        survey(all, pending, keys, moves);
        schema.decide(entity, notes);
        replaces = startsOver || (firstRun && sources.stream().allMatch(EntityReading::replaces));
        definition = define(sources, keys);
        this.shard = shard;
        shardKeys = shard.isWhole()
                ? List.of()
                : keys.stream().map(schema::spelling).toList();
    }

    private void checkShardable(List<Source> sources, Shard shard) {
        if (!shard.isWhole() && sources.stream().anyMatch(EntityReading::replaces)) {
            throw new ConfigException("'on_rewrite': replace needs all files of '" + entity
                    + "' in one run; leave out --shard, or set 'keys' instead.");
        }
    }

    private static boolean replaces(Source source) {
        return source.find(Source.ON_REWRITE).equals(Optional.of(Source.OnRewrite.REPLACE));
    }

    private List<DataFile> find(List<Source> sources, Stores stores, boolean firstRun) {
        Map<String, DataFile> files = new LinkedHashMap<>();
        Set<String> names = new HashSet<>();
        for (Source source : sources) {
            List<DataFile> found = FileFinder.find(source, stores.of(source), sources.size() > 1, notes);
            String nothing = "The path " + source.location() + " of '" + entity + "' matches no file";
            if (found.isEmpty() && firstRun) {
                throw new ConfigException(nothing + "; check it, and the folder that the tap is run from.");
            }
            if (found.isEmpty()) {
                notes.warn(nothing + ".");
            }
            for (DataFile file : found) {
                if (files.putIfAbsent(file.stored().identity(), file) == null && !names.add(file.name())) {
                    throw new ConfigException("'" + entity + "' has " + file
                            + " at two endpoints, which its state cannot tell apart; make them two entities.");
                }
            }
        }
        return List.copyOf(files.values());
    }

    private List<String> keys(List<Source> sources) {
        List<List<String>> given = sources.stream()
                .flatMap(source -> source.entry().find(Source.KEYS).stream())
                .distinct()
                .toList();
        if (given.size() > 1) {
            throw new ConfigException("The entries for '" + entity + "' have different 'keys'; give them the same.");
        }
        return given.isEmpty() ? List.of() : given.get(0);
    }

    private boolean replacesOnRewrite(DataFile file, List<String> keys) {
        Optional<Source.OnRewrite> choice = file.source().find(Source.ON_REWRITE);
        String change = file + " has been rewritten, or its last line has grown, since its rows were read";
        if (choice.isEmpty() && keys.isEmpty()) {
            throw new DataException(
                    change + ", and nothing says which are new; set 'keys', or set 'on_rewrite' to append or replace.");
        }
        boolean all = replaces(file.source());
        notes.example(
                "rewritten", change + ", so " + (all ? "all files of '" + entity + "' are" : "it is") + " read again.");
        return all;
    }

    private void checkNothingIsGone(List<DataFile> files) {
        List<String> gone = tracker.gone(files);
        if (!gone.isEmpty()) {
            throw new DataException("Replacing '" + entity + "' would delete the rows of " + gone.size()
                    + " files that have gone, such as " + gone.get(0)
                    + "; put them back, or run once without --state to load only the present files.");
        }
    }

    /** Other shards' files count too, and in the same order, so that the types are those of a run without shards. */
    private void survey(List<DataFile> all, List<FileTracker.Pending> pending, List<String> keys, Moves moves) {
        Map<String, FileTracker.Pending> own = new HashMap<>();
        pending.forEach(file -> own.put(file.name(), file));
        for (DataFile file : all) {
            try {
                FileTracker.Pending mine = own.get(file.name());
                if (mine != null) {
                    surveyOwn(mine, keys, moves);
                } else if (others.hasChanged(file)) {
                    surveyOther(file, keys, moves);
                }
            } catch (IOException e) {
                throw file.unreadable(e);
            }
        }
    }

    private void surveyOwn(FileTracker.Pending file, List<String> keys, Moves moves) throws IOException {
        FileRead read = new FileRead(file.start(), file.checksum(), notes);
        if (read.survey(schema, keys) && file.start().mark().rows() == 0) {
            others.formerName(read.file()).ifPresent(name -> moves.crossedShards(read.file(), name));
        }
        reads.add(read);
    }

    private void surveyOther(DataFile listed, List<String> keys, Moves moves) throws IOException {
        boolean infers = listed.source().get(Source.INFER_TYPES);
        boolean suspect = tracker.unclaimed().mayMatch(listed);
        if (!infers && !suspect) {
            return;
        }
        DataFile file = listed.fetched();
        ParsedFile parsed = new ParsedFile(file, notes);
        if (suspect) {
            tracker.unclaimed()
                    .match(parsed, file.checksum())
                    .ifPresent(match -> moves.crossedShards(file, match.name()));
        }
        if (infers) {
            new FileRead(FileStart.of(parsed, FileMark.START), 0, notes).survey(schema, keys);
        }
        file.stored().release();
    }

    private StreamDefinition define(List<Source> sources, List<String> keys) {
        Map<String, FieldType> fields = schema.fields();
        for (Source source : sources) {
            source.entry().find(Source.COLUMNS).orElse(Map.of()).keySet().stream()
                    .filter(name -> !reads.isEmpty() && !fields.containsKey(schema.spelling(name)))
                    .forEach(name -> notes.warn(
                            "The setting 'columns' of '" + entity + "' names '" + name + "', which no file has."));
            if (source.get(Source.METADATA)) {
                fields.putAll(FileRead.METADATA);
            }
        }
        StreamDefinition plain = StreamDefinition.named(entity)
                .shardsItself()
                .keys(keys.stream().map(schema::spelling).toArray(String[]::new))
                .schema(FieldType.object(fields).withNullable(false).toSchema());
        // Rows that may be skipped could not be told from rows that are gone.
        return replaces
                        && (keys.isEmpty()
                                || sources.stream()
                                        .allMatch(source -> source.get(Source.ON_BAD_ROW) == Source.OnBadRow.FAIL))
                ? plain.snapshot()
                : plain;
    }

    @Override
    public StreamDefinition definition() {
        return definition;
    }

    @Override
    public boolean resumed() {
        return resumed;
    }

    @Override
    public Stream<ObjectNode> records() {
        return reads.stream()
                .flatMap(read -> {
                    saveCurrent();
                    current = read;
                    return read.records();
                })
                .onClose(this::summarize);
    }

    private void saveCurrent() {
        if (current != null) {
            tracker.update(current.file(), current.mark());
        }
    }

    private void summarize() {
        long skipped = reads.stream().mapToLong(read -> read.skippedRows).sum();
        long padded = reads.stream().mapToLong(read -> read.shortRows).sum();
        if (skipped > 0) {
            notes.warn("Skipped " + skipped + " bad " + (skipped == 1 ? "row" : "rows") + " of '" + entity + "'.");
        }
        if (padded > 0) {
            notes.warn("Padded " + padded + " short " + (padded == 1 ? "row" : "rows") + " of '" + entity
                    + "' with nulls.");
        }
    }

    @Override
    public List<ResumableStream.Part> parts() {
        return List.of(this);
    }

    @Override
    public boolean admit(ObjectNode record) {
        return shardKeys.isEmpty()
                || shard.owns(
                        entity,
                        Json.array().addAll(shardKeys.stream().map(record::path).toList()));
    }

    /** A snapshot that was resumed halfway would no longer be one. */
    @Override
    public boolean canMark() {
        return !replaces;
    }

    @Override
    public Runnable mark(boolean finished) {
        saveCurrent();
        ObjectNode position = Json.object();
        schema.remember(position);
        tracker.remember(position);
        others.remember(position);
        return () -> bookmark = position;
    }

    @Override
    public ObjectNode bookmark() {
        return bookmark;
    }

    @Override
    public int weight() {
        return 10 * tracker.size() + 3 * others.size();
    }
}
