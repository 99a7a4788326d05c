package dev.singer4j.runner;

import dev.singer4j.pipeline.RunReport;
import dev.singer4j.protocol.Json;
import dev.singer4j.protocol.Notice;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** The notices that leave a table stale or short, from when they are raised until they are mended. They are in the history's file. */
final class StandingNotices {
    static final String TABLE =
            "notices (pipeline TEXT, environment TEXT, shard TEXT, kind TEXT, stream TEXT, detail TEXT, notice TEXT NOT NULL, "
                    + "dismissed INTEGER NOT NULL, PRIMARY KEY (pipeline, environment, shard, kind, stream, detail))";

    private static final String OF_JOB = " WHERE pipeline = ? AND environment = ? AND shard = ?";

    private record Stored(Notice notice, boolean dismissed) {}

    private final History history;
    private final Job job;

    StandingNotices(History history, Job job) {
        this.history = history;
        this.job = job;
    }

    private List<ObjectNode> query(String sql, Object... more) {
        return history.query(
                sql,
                Stream.concat(
                                Stream.of(
                                        job.pipeline(),
                                        job.environment(),
                                        job.shard().toString()),
                                Stream.of(more))
                        .toArray());
    }

    private List<Stored> all() {
        return query("SELECT * FROM notices" + OF_JOB + " ORDER BY rowid").stream()
                .flatMap(row -> Notice.listOf(
                                Json.array().add(Json.parse(row.get("notice").asString())))
                        .stream()
                        .map(notice -> new Stored(notice, row.get("dismissed").asInt() != 0)))
                .toList();
    }

    /** Those that have not been dismissed. */
    List<Notice> open() {
        return History.exists()
                ? all().stream()
                        .filter(stored -> !stored.dismissed())
                        .map(Stored::notice)
                        .toList()
                : List.of();
    }

    boolean isDismissed(Notice notice) {
        return all().contains(new Stored(notice, true));
    }

    /** Keeps at once a notice that no later run would raise again, in case this one is killed. */
    void raised(Notice notice) {
        if (notice.kind().stands() == Notice.Stands.UNTIL_READ_WHOLE) {
            store("IGNORE", notice, false);
        }
    }

    private void store(String onConflict, Notice notice, boolean dismissed) {
        query(
                "INSERT OR " + onConflict + " INTO notices VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                notice.kind().word(),
                notice.stream(),
                notice.detail(),
                Json.text(notice.toJson()),
                dismissed ? 1 : 0);
    }

    /** Drops what a run has mended, and adds what it raised. A dismissed notice stays so while it says nothing new. */
    void settle(RunReport report) {
        List<Stored> before = all();
        before.stream()
                .map(Stored::notice)
                .filter(notice -> isMended(notice, report))
                .forEach(notice -> query(
                        "DELETE FROM notices" + OF_JOB + " AND kind = ? AND stream = ? AND detail = ?",
                        notice.kind().word(),
                        notice.stream(),
                        notice.detail()));
        for (Notice notice :
                report.notices().stream().filter(Notice::isStanding).toList()) {
            boolean again = notice.kind().stands() == Notice.Stands.WHILE_RAISED || isMended(notice, report);
            store(
                    "REPLACE",
                    notice,
                    again
                            && before.stream()
                                    .anyMatch(stored -> stored.dismissed() && isNoWorse(notice, stored.notice())));
        }
    }

    private static boolean isNoWorse(Notice notice, Notice earlier) {
        return notice.kind() == earlier.kind()
                && notice.stream().equals(earlier.stream())
                && notice.detail().equals(earlier.detail())
                && notice.rows() <= earlier.rows();
    }

    /** Whether the run would have raised it again, if it still held. */
    private static boolean isMended(Notice notice, RunReport report) {
        Optional<RunReport.StreamReport> stream = report.streams().stream()
                .filter(one -> one.stream().equals(notice.stream()))
                .findFirst();
        if (notice.kind().stands() == Notice.Stands.UNTIL_READ_WHOLE) {
            return stream.filter(one -> one.finished() && one.fromStart()).isPresent();
        }
        return stream.map(one -> one.finished() || report.succeeded())
                .orElse(notice.kind() == Notice.Kind.VANISHED_STREAM && report.succeeded());
    }

    /** Returns how many there were. */
    int dismiss() {
        return History.exists()
                ? query("UPDATE notices SET dismissed = 1" + OF_JOB + " AND NOT dismissed RETURNING kind")
                        .size()
                : 0;
    }
}
