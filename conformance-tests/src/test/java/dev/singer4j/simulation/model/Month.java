package dev.singer4j.simulation.model;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;

/** The calendar of one history: what is going on, what ends when, and the log of it all. */
public final class Month {
    private record Episode(List<Stream> streams, Optional<Cause> cause, int lastDay, Action ending) {}

    private final Dice dice;
    private final Path folder;
    private final User user;
    private final Runnable onRequest;
    private final List<String> log = new CopyOnWriteArrayList<>();
    private final List<Episode> episodes = new ArrayList<>();
    private final Set<Stream> engaged = new HashSet<>();
    private final Set<Stream> resting = new HashSet<>();
    private Set<Stream> settled = Set.of();
    private int day;

    public Month(Dice dice, Path folder, User user, Runnable onRequest) {
        this.dice = dice;
        this.folder = folder;
        this.user = user;
        this.onRequest = onRequest;
    }

    public Dice dice() {
        return dice;
    }

    /** Where the runs start, and where a source keeps its files. */
    public Path folder() {
        return folder;
    }

    public User user() {
        return user;
    }

    public int day() {
        return day;
    }

    public void note(String line) {
        log.add("  " + line.replace("\n", "\\n"));
    }

    public List<String> log() {
        return List.copyOf(log);
    }

    /** A source calls this before it answers the tap. It may block while the source changes, or a process is killed. */
    public void beforeAnswer() {
        onRequest.run();
    }

    /** Starts something that must not fail a run. It ends on the morning after so many runs. */
    public void lasts(Stream stream, int runs, Action ending) {
        episodes.add(new Episode(List.of(stream), Optional.empty(), day + runs - 1, ending));
    }

    /** Starts something that may fail so many runs, and is then remedied. */
    public void mayFail(Cause cause, int runs, Action remedy) {
        note("may fail with " + cause);
        episodes.add(new Episode(cause.streams(), Optional.of(cause), day + runs - 1, remedy));
    }

    /** The same for one stream, for a run or two. */
    public void mayFail(Stream stream, String naming, Action remedy) {
        mayFail(new Cause(List.of(stream), naming), dice.oneOf(1, 1, 2), remedy);
    }

    /** The same for today's run only. */
    public void mayFailToday(Stream stream, String naming) {
        mayFail(new Cause(List.of(stream), naming), 1, Action.NONE);
    }

    public List<Cause> causes() {
        return episodes.stream().flatMap(episode -> episode.cause().stream()).toList();
    }

    public boolean isTroubled(Stream stream) {
        return causes().stream().anyMatch(cause -> cause.streams().contains(stream));
    }

    /** Keeps the day's ordinary changes away from a stream. */
    public void rest(Stream stream) {
        resting.add(stream);
    }

    public boolean rests(Stream stream) {
        return resting.contains(stream);
    }

    /** Whether nothing stood in the way of yesterday's run, so that the destination has all that the stream offered. */
    public boolean isSettled(Stream stream) {
        return settled.contains(stream);
    }

    boolean isFree(Stream stream) {
        return !engaged.contains(stream) && !isInEpisode(stream);
    }

    private boolean isInEpisode(Stream stream) {
        return episodes.stream().anyMatch(episode -> episode.streams().contains(stream));
    }

    void engage(Stream stream) {
        engaged.add(stream);
    }

    /** Ends what is due, or everything. A stream gets no new event on the day of its remedy, so that this is put to the test. */
    public void startDay(boolean endEverything) throws Exception {
        log.add("Day " + ++day);
        engaged.clear();
        resting.clear();
        for (Episode episode : List.copyOf(episodes)) {
            if (endEverything || episode.lastDay() < day) {
                episodes.remove(episode);
                engaged.addAll(episode.streams());
                episode.cause().ifPresent(cause -> note("no longer in force: " + cause));
                episode.ending().perform();
            }
        }
    }

    /** The day was undisturbed if neither a kill nor a change was planned for its run. */
    public void endDay(List<Stream> streams, boolean undisturbed) {
        settled = streams.stream()
                .filter(stream -> undisturbed && !isInEpisode(stream))
                .collect(Collectors.toSet());
    }
}
