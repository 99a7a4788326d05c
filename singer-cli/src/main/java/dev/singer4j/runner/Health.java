package dev.singer4j.runner;

import dev.singer4j.protocol.Notice;
import dev.singer4j.tap.Shard;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * How a job stands.
 *
 * @param verdict ok, running, failed, stale, notice or never run
 * @param last its newest run that has ended
 */
record Health(
        Job job,
        String verdict,
        boolean healthy,
        Optional<PastRun> last,
        Optional<PastRun> lastGood,
        List<Notice> notices) {

    /** One for each pipeline, or each of its shards as it last ran. Without a project file, the history names the pipelines. */
    static List<Health> of(Project project, List<String> names, History history) {
        List<PastRun> latest = history.latest(project.environment);
        List<String> pipelines = project.names().isEmpty() && !latest.isEmpty()
                ? latest.stream()
                        .map(run -> run.job().pipeline())
                        .distinct()
                        .filter(name -> names.isEmpty() || names.contains(name))
                        .toList()
                : project.named(names);
        return pipelines.stream()
                .flatMap(name -> {
                    int shards = latest.stream()
                            .filter(run -> run.job().pipeline().equals(name))
                            .findFirst()
                            .map(run -> run.job().shard().count())
                            .orElse(1);
                    Optional<Duration> freshness = project.find(name, PipelineSettings.FRESHNESS);
                    return IntStream.range(0, shards)
                            .mapToObj(index -> new Job(name, project.environment, new Shard(index, shards)))
                            .map(job -> of(
                                    job,
                                    latest.stream()
                                            .filter(run -> run.job().equals(job))
                                            .toList(),
                                    freshness,
                                    new StandingNotices(history, job).open()));
                })
                .toList();
    }

    private static Health of(Job job, List<PastRun> newestFirst, Optional<Duration> freshness, List<Notice> notices) {
        Optional<PastRun> last = newestFirst.stream()
                .filter(run -> !run.status().equals("running"))
                .findFirst();
        Optional<PastRun> lastGood = newestFirst.stream()
                .filter(run -> run.status().equals("succeeded"))
                .findFirst();
        boolean failed = last.filter(PastRun::failed).isPresent();
        boolean stale = freshness
                .filter(limit -> lastGood.map(run -> run.startedAt().plus(limit).isBefore(Instant.now()))
                        .orElse(true))
                .isPresent();
        boolean running = !newestFirst.isEmpty() && newestFirst.get(0).status().equals("running");
        String verdict = failed
                ? "failed"
                : stale && last.isPresent()
                        ? "stale"
                        : !notices.isEmpty() ? "notice" : running ? "running" : last.isEmpty() ? "never run" : "ok";
        return new Health(job, verdict, !failed && !stale && notices.isEmpty(), last, lastGood, notices);
    }

    String error() {
        return last.map(PastRun::error).orElse("");
    }

    String lastSuccess() {
        return lastGood.map(run -> TextTable.text(run.startedAt())).orElse("never");
    }
}
