package dev.singer4j.csv;

import dev.singer4j.ConfigException;
import dev.singer4j.DataException;
import dev.singer4j.protocol.Json;
import dev.singer4j.protocol.Notice;
import dev.singer4j.schema.FieldType;
import dev.singer4j.tap.ResumableStream;
import dev.singer4j.tap.Shard;
import dev.singer4j.tap.StreamDefinition;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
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
    private final List<String> keys;
    private final Moves moves;
    private final List<FileRead> reads;
    private final StreamDefinition definition;
    private final boolean resumed;
    private final boolean replaces;
    private final Shard shard;
    private final List<String> shardKeys;
    private ObjectNode bookmark = Json.object();
    private @Nullable FileRead current;

    /** How many reads have yet to end that choose their rows by what earlier runs sent. */
    private long judgedReads;

    EntityReading(String entity, List<Source> sources, JsonNode bookmark, Stores stores, Shard shard, Notes notes) {
        this.entity = entity;
        this.notes = notes;
        this.shard = shard;
        keys = keys(sources);
        moves = new Moves(keys, notes);
        tracker = new FileTracker(bookmark);
        schema = new EntitySchema(entity, bookmark, keys);
        boolean firstRun = !bookmark.has("files");
        checkShardable(sources, shard);
        List<DataFile> all = EntityFiles.find(entity, sources, stores, firstRun, notes);
        List<DataFile> files = all.stream().filter(this::isOwn).toList();
        others = new OtherShares(
                bookmark,
                all.stream()
                        .filter(file -> !isOwn(file) && !file.isOutsidePath())
                        .toList());
        FileChanges changes = new FileChanges(files, tracker, others, moves, notes);
        boolean startsOver = handleRewrites(changes);
        if (startsOver) {
            checkNothingIsGone(files);
            tracker.forgetAll();
            changes = new FileChanges(files, tracker, others, moves, notes);
        }
        resumed = !firstRun && !startsOver;
        reportUnread(files, firstRun);
        reads = plan(all, files, changes);
        judgedReads = reads.stream().filter(FileRead::isJudged).count();
        replaces = startsOver || (firstRun && sources.stream().allMatch(EntityReading::replaces));
        definition = define(sources);
        shardKeys = shard.isWhole()
                ? List.of()
                : keys.stream().map(schema::spelling).toList();
    }

    /** Of two rows with one key the later wins, which only holds if one shard sends both. */
    private boolean isOwn(DataFile file) {
        return shard.isWhole() || !keys.isEmpty() || shard.owns(entity, StringNode.valueOf(file.shardName()));
    }

    private void checkShardable(List<Source> sources, Shard shard) {
        if (!shard.isWhole() && sources.stream().anyMatch(EntityReading::replaces)) {
            throw new ConfigException("'on_rewrite': replace needs all files of '" + entity
                    + "' in one run; leave out --shard, or set 'keys' instead.");
        }
    }

    private static boolean replaces(Source source) {
        return source.is(Source.ON_REWRITE, Source.OnRewrite.REPLACE);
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

    /** Returns whether all files are to be read again. */
    private boolean handleRewrites(FileChanges changes) {
        boolean startsOver = false;
        for (FileStart start : changes.rewritten()) {
            DataFile file = start.file();
            String change = file + " has been rewritten, or its last line has grown, since its rows were read";
            if (keys.isEmpty() && file.source().find(Source.ON_REWRITE).isEmpty()) {
                throw new DataException(change
                        + ", and nothing says which are new; set 'keys', or set 'on_rewrite' to append or replace.");
            }
            if (BodyRows.isHalfWritten(start)) {
                notes.waiting(file + " has been rewritten and ends too soon");
                changes.postpone(start);
            } else {
                boolean all = replaces(file.source());
                notes.notice(
                        Notice.Kind.REREAD,
                        0,
                        change + ", so " + (all ? "all files are" : "it is") + " read again.",
                        "");
                startsOver |= all;
            }
        }
        return startsOver;
    }

    private void checkNothingIsGone(List<DataFile> files) {
        // Reading all files again covers none that is outside the path.
        Set<String> gone = tracker.gone(
                        files.stream().filter(file -> !file.isOutsidePath()).toList())
                .keySet();
        if (!gone.isEmpty()) {
            throw new DataException("Replacing '" + entity + "' would delete the rows of " + gone.size()
                    + " files that have gone, such as " + gone.iterator().next()
                    + "; put them back, or run once without --state to load only the present files.");
        }
    }

    private void reportUnread(List<DataFile> files, boolean firstRun) {
        tracker.gone(files).forEach((name, mark) -> {
            if (!mark.isFinished()) {
                notes.notice(
                        Notice.Kind.INCOMPLETE,
                        0,
                        name + " has gone, and only its first " + mark.rows() + " rows were loaded.",
                        "Put it back, under any name that 'path' covers.");
            }
        });
        files.stream()
                .filter(file -> firstRun && file.isOutsidePath())
                .findFirst()
                .ifPresent(file -> notes.notice(
                        Notice.Kind.LEFT_OUT,
                        0,
                        "Passing over files that were rotated before the first run, such as " + file + ".",
                        "A glob in 'path' reads any file."));
    }

    /** Other shards' files count too, and in the same order, so that the types are those of a run without shards. */
    private List<FileRead> plan(List<DataFile> all, List<DataFile> files, FileChanges changes) {
        Map<String, FileRead> fresh = new LinkedHashMap<>();
        for (DataFile file : all) {
            Optional<FileStart> start = changes.start(file);
            if (start.isPresent()) {
                fresh.put(file.name(), surveyOwn(start.get()));
            } else if (others.hasChanged(file)) {
                surveyOther(file, changes.unclaimed());
            }
        }
        if (!keys.isEmpty()) {
            return new KeyedReads(files, tracker, changes, schema, keys, notes).plan(fresh);
        }
        schema.decide(notes);
        return List.copyOf(fresh.values());
    }

    private FileRead surveyOwn(FileStart start) {
        FileSurvey survey = FileSurvey.ofNewRows(start, schema, keys);
        if (survey.rows() > 0 && start.mark().rows() == 0 && !shard.isWhole()) {
            others.formerName(start).ifPresent(name -> moves.crossedShards(start.file(), name));
        }
        survey.reportRest(notes);
        return new FileRead(survey, false, notes);
    }

    private void surveyOther(DataFile listed, Renames unclaimed) {
        boolean infers = listed.source().get(Source.INFER_TYPES);
        if (!infers && !unclaimed.mayMatch(listed)) {
            return;
        }
        DataFile file = listed.fetched();
        FileStart start = FileStart.of(ParsedFile.of(file, notes), FileMark.Seen.of(file, file.checksum()));
        others.noteChecksum(file, start.seen().checksum());
        unclaimed.matches(start).stream().findFirst().ifPresent(match -> moves.crossedShards(file, match.name()));
        if (infers) {
            FileSurvey.ofNewRows(start, schema, keys);
        }
        file.stored().release();
    }

    private StreamDefinition define(List<Source> sources) {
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
                .inferredSchema(FieldType.object(fields).withNullable(false).toSchema());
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
        boolean countsBadRows = shardKeys.isEmpty() || shard.index() == 0;
        return reads.stream()
                .flatMap(read -> {
                    saveCurrent();
                    judgedReads -= current != null && current.isJudged() ? 1 : 0;
                    current = read;
                    return read.records(countsBadRows);
                })
                .onClose(this::summarize);
    }

    private void saveCurrent() {
        if (current != null && !current.isReread) {
            current.reportSkipped();
            tracker.advance(current.file().name(), current.mark());
        }
    }

    private void summarize() {
        reads.forEach(FileRead::reportSkipped);
        long padded = reads.stream().mapToLong(FileRead::shortRows).sum();
        long skipped = reads.stream().mapToLong(FileRead::skippedRows).sum();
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

    @Override
    public boolean repeats() {
        return current != null && current.repeats();
    }

    /** A snapshot that was resumed halfway would no longer be one, and a later run could not finish mending a table. */
    @Override
    public boolean canMark() {
        return !replaces && judgedReads == 0;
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
        return tracker.weight() + 3 * others.size();
    }
}
