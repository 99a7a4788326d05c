package dev.singer4j.csv;

import static java.util.Objects.requireNonNull;

import dev.singer4j.protocol.Notice;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Works out where to take up each file, from the rows that it starts with, and moves the marks to the names that now hold
 * their rows. That is done before any row is sent, so that every checkpoint has them there.
 */
final class FileChanges {
    private final FileTracker tracker;
    private final OtherShares others;
    private final Moves moves;
    private final Notes notes;
    private final List<DataFile> files;

    /** The files that may have something to send. */
    private final Map<String, FileStart> starts = new LinkedHashMap<>();

    private final Map<String, String> formerNames = new HashMap<>();

    /** The marks of the changed files as the last run left them. */
    private final Map<String, FileMark> before = new HashMap<>();

    private final Renames renames;

    FileChanges(List<DataFile> files, FileTracker tracker, OtherShares others, Moves moves, Notes notes) {
        this.files = files;
        this.tracker = tracker;
        this.others = others;
        this.moves = moves;
        this.notes = notes;
        files.stream().filter(file -> !file.isOutsidePath()).forEach(this::compareWithMark);
        files.stream()
                .filter(file -> file.isOutsidePath() && mayContinueLog(file))
                .forEach(this::compareWithMark);
        Map<String, FileMark> vacated = tracker.vacated(files);
        Map<String, FileStart> successors = new HashMap<>();
        starts.forEach((name, start) -> start.replaced().ifPresent(mark -> {
            vacated.put(name, mark);
            successors.put(name, start);
        }));
        renames = new Renames(vacated, successors);
        Map<String, List<Renames.Match>> unmatched = followRenames();
        freeNames(successors);
        dropStrangers(unmatched.keySet());
        findCopies(unmatched);
        vacated.keySet().stream().filter(renames::isTaken).forEach(tracker::forget);
        starts.forEach((name, start) -> {
            if (start.mark().rows() > 0) {
                tracker.update(name, start.mark());
            } else if (!start.isRewritten()) {
                tracker.forget(name);
            }
        });
    }

    Optional<FileStart> start(DataFile file) {
        return Optional.ofNullable(starts.get(file.name()));
    }

    List<FileStart> rewritten() {
        return starts.values().stream().filter(FileStart::isRewritten).toList();
    }

    /** Leaves a rewritten file to a later run. */
    void postpone(FileStart start) {
        starts.remove(start.name());
        tracker.update(start.name(), start.replaced().orElseThrow().with(start.seen(), FileMark.Rest.WAITING));
    }

    /** The name under which a file's rows were read, if this run found it to be another. */
    Optional<String> formerName(DataFile file) {
        return Optional.ofNullable(formerNames.get(file.name()));
    }

    /** The marks that no file was found for. */
    Renames unclaimed() {
        return renames;
    }

    private void compareWithMark(DataFile listed) {
        FileMark mark = tracker.find(listed.name()).orElse(FileMark.START);
        before.put(listed.name(), mark);
        Optional<FileMark.Seen> finished = mark.seen().filter(seen -> mark.isFinished());
        if (finished.filter(seen -> seen.isUntouched(listed)).isPresent()) {
            return;
        }
        DataFile file = listed.fetched();
        FileMark.Seen now = FileMark.Seen.of(file, file.checksum());
        if (finished.filter(now::hasBytesOf).isPresent()) {
            tracker.update(file.name(), mark.with(now, mark.rest()));
        } else {
            starts.put(
                    file.name(), FileStart.of(ParsedFile.of(file, notes), now).after(mark));
        }
    }

    /** Whether a rotated file that the path does not cover may have rows of a log that it does. */
    private boolean mayContinueLog(DataFile file) {
        String log = file.fileName().livePath();
        FileStart start = starts.get(log);
        boolean logWasRead = logMark(file).rows() > 0;
        return tracker.find(file.name()).isPresent()
                || (logWasRead && (!before.containsKey(log) || (start != null && start.isRewritten())))
                || ((!logWasRead || hasInodeOfLog(file)) && isNewerThanLog(file));
    }

    private FileMark logMark(DataFile file) {
        String log = file.fileName().livePath();
        return before.containsKey(log) ? before.get(log) : tracker.find(log).orElse(FileMark.START);
    }

    private boolean isNewerThanLog(DataFile file) {
        return logMark(file)
                .seen()
                .filter(seen -> seen.modified() <= file.stamp().modifiedMicros())
                .isPresent();
    }

    private boolean hasInodeOfLog(DataFile file) {
        return file.fileName().isRotated()
                && logMark(file).seen().filter(seen -> seen.hasInodeOf(file)).isPresent();
    }

    /** Returns the files that are left, with the marks that only their rows speak for. */
    private Map<String, List<Renames.Match>> followRenames() {
        Map<String, List<Renames.Match>> unmatched = new LinkedHashMap<>();
        starts.forEach((name, start) -> {
            if (start.mark().rows() == 0 || start.mark().copy()) {
                unmatched.put(
                        name,
                        renames.matches(start).stream()
                                .filter(match ->
                                        match.mark().rows() >= start.mark().rows())
                                .toList());
            }
        });
        for (Renames.Sign sign : List.of(Renames.Sign.TIME, Renames.Sign.HISTORY, Renames.Sign.NAME)) {
            unmatched.entrySet().removeIf(file -> {
                FileStart start = requireNonNull(starts.get(file.getKey()));
                return !(sign == Renames.Sign.NAME && moves.isAlwaysNew(start.file()))
                        && file.getValue().stream().anyMatch(match -> match.sign() == sign && takeOver(start, match));
            });
        }
        return unmatched;
    }

    private boolean takeOver(FileStart start, Renames.Match match) {
        if (!renames.take(match)) {
            return false;
        }
        starts.put(start.name(), start.after(match.mark()));
        formerNames.put(start.name(), match.name());
        return true;
    }

    /** A file is new, and no rewrite, if the rows that its name had have moved on. Keeping a backup is not that. */
    private void freeNames(Map<String, FileStart> successors) {
        Set<String> free = new HashSet<>();
        Set<String> rotatedLogs = new HashSet<>();
        formerNames.forEach((name, old) -> {
            FileStart successor = successors.get(old);
            if (successor == null || !isBackup(requireNonNull(starts.get(name)), successor)) {
                free.add(old);
                rotatedLogs.add(FileName.of(old).livePath());
            }
        });
        for (DataFile file : files) {
            // It was copied while an earlier run read the log, which has since been emptied.
            String log = file.fileName().livePath();
            FileStart successor = successors.get(log);
            Optional<FileMark> copy = markOf(file).filter(FileMark::copy);
            if (file.fileName().isRotated()
                    && copy.isPresent()
                    && successor != null
                    && !ParsedFile.of(file.fetched(), notes).startsAs(successor.parsed())) {
                tracker.update(file.name(), copy.get().asCopy(false));
                starts.computeIfPresent(
                        file.name(), (name, start) -> start.after(copy.get().asCopy(false)));
                free.add(log);
                rotatedLogs.add(log);
            }
        }
        for (String name : successors.keySet()) {
            FileStart start = requireNonNull(starts.get(name));
            FileName file = start.file().fileName();
            // The oldest of a log's files has no name to move on to.
            boolean pushedOut =
                    file.isRotated() && (rotatedLogs.contains(file.livePath()) || hasInodeOfLog(start.file()));
            if (start.isRewritten()
                    && (free.contains(name)
                            || pushedOut
                            || hasMovedOn(start)
                            || start.replaced().orElseThrow().copy())) {
                starts.put(name, start.asNew());
            }
        }
    }

    /** Whether the file that has a name's old rows was only kept while the file of that name was corrected. */
    private static boolean isBackup(FileStart kept, FileStart successor) {
        FileName old = successor.file().fileName();
        boolean wasRenamed = kept.file().stamp().inode() == 0
                || kept.mark()
                        .seen()
                        .filter(seen -> seen.hasInodeOf(kept.file()))
                        .isPresent();
        boolean startsAlike = kept.parsed().startsAs(successor.parsed());
        return kept.file().fileName().from(old) == FileName.Relation.COPY
                ? startsAlike || !wasRenamed
                : startsAlike && !wasRenamed && !old.isRotated();
    }

    /** What has been sent of a file that is there. */
    Optional<FileMark> markOf(DataFile file) {
        return start(file).map(FileStart::mark).or(() -> tracker.find(file.name()));
    }

    /** Whether the rows that a rotated file's name had are in another of the log's files, as they are once it is gzipped. */
    private boolean hasMovedOn(FileStart start) {
        FileName name = start.file().fileName();
        long content = start.replaced().orElseThrow().content();
        return name.isRotated()
                && files.stream()
                        .filter(file -> !file.name().equals(start.name())
                                && file.fileName().livePath().equals(name.livePath()))
                        .anyMatch(file -> markOf(file)
                                .filter(mark -> mark.content() == content)
                                .isPresent());
    }

    /** Of the files outside the path that continue no mark, only those written since the last run are the log's. */
    private void dropStrangers(Set<String> unmatched) {
        for (String name : List.copyOf(unmatched)) {
            DataFile file = requireNonNull(starts.get(name)).file();
            FileStart log = starts.get(file.fileName().livePath());
            if (file.isOutsidePath() && (!isNewerThanLog(file) || (log != null && log.isRewritten()))) {
                starts.remove(name);
                unmatched.remove(name);
            }
        }
    }

    private void findCopies(Map<String, List<Renames.Match>> unmatched) {
        List<FileStart> undecided = unmatched.keySet().stream()
                .map(name -> requireNonNull(starts.get(name)))
                .filter(start -> !start.isRewritten())
                .sorted(Comparator.comparing(start -> start.file().fileName().isDerived()))
                .toList();
        if (undecided.isEmpty()) {
            return;
        }
        Copies copies = new Copies(notes);
        Set<String> later = undecided.stream().map(FileStart::name).collect(Collectors.toSet());
        for (DataFile file : files) {
            Optional<FileMark.Seen> seen = start(file)
                    .map(FileStart::seen)
                    .or(() -> tracker.find(file.name()).flatMap(FileMark::seen));
            if (seen.isPresent() && !later.contains(file.name())) {
                copies.add(file, seen);
            }
        }
        Set<Long> sizes = undecided.stream().map(start -> start.seen().size()).collect(Collectors.toSet());
        others.originals(sizes).forEach(copies::add);
        for (FileStart start : undecided) {
            // A file that was the log itself is no copy of the new log, however alike their rows are.
            String successor =
                    hasInodeOfLog(start.file()) ? start.file().fileName().livePath() : "";
            Optional<Copies.Overlap> overlap =
                    moves.isAlwaysNew(start.file()) ? Optional.empty() : copies.find(start, successor);
            if (overlap.isEmpty() || !skipOverlap(start, overlap.get())) {
                continueUnsure(start, requireNonNull(unmatched.get(start.name())));
            }
            if (starts.containsKey(start.name())) {
                copies.add(start.file(), Optional.of(start.seen()));
            }
        }
    }

    /** Whether the rows that a file shares with another are left to that one. */
    private boolean skipOverlap(FileStart start, Copies.Overlap overlap) {
        DataFile original = overlap.original();
        if (others.has(original)) {
            if (others.readsAsNew(start.file(), original, overlap, moves)) {
                return false;
            }
        } else if (!overlap.isSure() && !moves.isSame(start.file(), original.toString())) {
            return false;
        }
        notes.notice(
                Notice.Kind.LEFT_OUT,
                overlap.shared().rows(),
                start.file() + " is taken for a copy of " + original + ", whose rows are loaded once.",
                "If it is not, set 'on_move' to append and refresh the stream.");
        formerNames.put(start.name(), original.name());
        if (overlap.isLonger()) {
            starts.put(start.name(), start.after(overlap.shared()));
            return true;
        }
        starts.remove(start.name());
        if (starts.containsKey(original.name())) {
            tracker.follow(original.name(), start.name(), overlap.shared());
        } else {
            tracker.update(start.name(), overlap.shared());
        }
        return true;
    }

    private void continueUnsure(FileStart start, List<Renames.Match> matches) {
        Optional<Renames.Match> match =
                matches.stream().filter(found -> !renames.isTaken(found.name())).findFirst();
        if (match.isPresent()) {
            if (moves.isSame(start.file(), match.get().name())) {
                takeOver(start, match.get());
            }
            return;
        }
        // The settings have changed what the state calls the file, and its rows have changed too.
        for (String alias : start.file().aliases()) {
            Optional<FileMark> mark = tracker.find(alias)
                    .filter(old -> old.rows() > 0
                            && !before.containsKey(alias)
                            && start.mark().rows() == 0)
                    .filter(old -> old.seen().filter(start.seen()::hasBytesOf).isEmpty());
            if (mark.isPresent() && takeOver(start, new Renames.Match(alias, mark.get(), Renames.Sign.NAME))) {
                tracker.update(start.name(), mark.get());
                return;
            }
        }
    }
}
