package dev.singer4j.csv;

import dev.singer4j.DataException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Adds to the new rows of an entity with keys what it takes to keep each key distinct, and its row the right one. */
final class KeyedReads {
    private static final String REMEDY =
            ", and the table's key cannot tell them apart; if they are one key, give its type in 'columns', and if not, drop the table to have it loaded with a text key.";

    private final List<DataFile> files;
    private final FileTracker tracker;
    private final FileChanges changes;
    private final EntitySchema schema;
    private final List<String> keys;
    private final Notes notes;

    KeyedReads(
            List<DataFile> files,
            FileTracker tracker,
            FileChanges changes,
            EntitySchema schema,
            List<String> keys,
            Notes notes) {
        this.files = files;
        this.tracker = tracker;
        this.changes = changes;
        this.schema = schema;
        this.keys = keys;
        this.notes = notes;
    }

    /** Decides the types, and returns the reads in their order. {@code fresh} are those of the new rows, by file. */
    List<FileRead> plan(Map<String, FileRead> fresh) {
        boolean byName = files.stream().noneMatch(file -> file.source().is(Source.FILE_ORDER, Source.Order.ARRIVAL));
        boolean isComplete = tracker.gone(files).isEmpty();
        Precedence precedence = new Precedence(fresh.values(), byName && isReordered(), isComplete, notes);
        boolean checksAll = !typedKeys(TypedColumn::mayMergeKeys).isEmpty();
        boolean mends = byName && precedence.needsAllFiles();
        List<FileRead> reads = new ArrayList<>();
        List<FileRead> ranked = new ArrayList<>();
        for (DataFile file : files) {
            Optional<FileRead> old = mends || checksAll ? reread(file) : Optional.empty();
            old.ifPresent(reads::add);
            if (mends) {
                old.ifPresent(ranked::add);
            }
            FileRead read = fresh.get(file.name());
            if (read != null) {
                reads.add(read);
                ranked.add(read);
                mends |= byName && read.survey.rows() > 0;
            }
        }
        schema.decide(notes);
        checkSpellings(reads, isComplete);
        fresh.values().stream()
                .filter(read -> read.file().source().find(Source.ON_REWRITE).isEmpty())
                .forEach(FileRead::keepHashes);
        return precedence.judge(ranked, names());
    }

    private List<String> names() {
        return keys.stream().map(schema::spelling).toList();
    }

    /** The rows of a file that an earlier run has sent. */
    private Optional<FileRead> reread(DataFile listed) {
        Optional<FileStart> changed = changes.start(listed);
        FileMark mark = changes.markOf(listed).orElse(FileMark.START);
        // A rewritten file that waits no longer has the rows of its mark.
        if (mark.rows() == 0 || (changed.isEmpty() && !mark.isFinished())) {
            return Optional.empty();
        }
        FileStart start = changed.map(FileStart::asNew)
                .orElseGet(() -> FileStart.of(
                        ParsedFile.of(listed.fetched(), notes), mark.seen().orElseThrow()));
        return Optional.of(new FileRead(FileSurvey.ofOldRows(start, mark.rows(), schema, keys), true, notes));
    }

    /** Whether a file has moved past another, both having been read. */
    private boolean isReordered() {
        if (files.stream().allMatch(file -> changes.formerName(file).isEmpty())) {
            return false;
        }
        DataFile previous = null;
        for (DataFile file : files) {
            if (tracker.find(file.name()).filter(mark -> mark.rows() > 0).isPresent()) {
                if (previous != null
                        && (hasMoved(previous) || hasMoved(file))
                        && formerKey(previous).compareTo(formerKey(file)) > 0) {
                    return true;
                }
                previous = file;
            }
        }
        return false;
    }

    private boolean hasMoved(DataFile file) {
        return !formerKey(file).equals(FileOrder.key(file.fileName()));
    }

    private String formerKey(DataFile file) {
        return FileOrder.key(changes.formerName(file).map(FileName::of).orElse(file.fileName()));
    }

    private BitSet typedKeys(Predicate<TypedColumn> test) {
        BitSet found = new BitSet();
        IntStream.range(0, keys.size())
                .filter(i -> schema.find(keys.get(i)).filter(test).isPresent())
                .forEach(found::set);
        return found;
    }

    /** Two spellings of one value make a new key column text, and stop the run if the table has its key already. */
    private void checkSpellings(List<FileRead> reads, boolean isComplete) {
        BitSet compared = typedKeys(TypedColumn::mayMergeKeys);
        if (compared.isEmpty()) {
            return;
        }
        BitSet stored = typedKeys(column -> column.mayMergeKeys() && !column.isNew());
        KeySpellings.find(reads, names(), compared).ifPresent(collision -> {
            if (!stored.isEmpty()) {
                throw new DataException("The key '" + String.join(", ", collision.spelling()) + "' on line "
                        + collision.line() + " of " + collision.file() + " occurs in another spelling too" + REMEDY);
            }
            compared.stream().forEach(i -> schema.column(keys.get(i)).keepAsText());
        });
        for (int i : isComplete ? new int[0] : stored.stream().toArray()) {
            schema.column(keys.get(i)).newSpelling().ifPresent(value -> {
                throw new DataException("The key " + value + " of '" + keys.get(i)
                        + "' may have been loaded in another spelling, from a file that has gone" + REMEDY);
            });
        }
    }
}
