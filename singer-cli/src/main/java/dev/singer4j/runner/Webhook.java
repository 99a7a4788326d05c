package dev.singer4j.runner;

import static java.util.stream.Collectors.joining;

import dev.singer4j.cli.Log;
import dev.singer4j.pipeline.RunReport;
import dev.singer4j.protocol.Json;
import dev.singer4j.protocol.Notice;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Tells a Slack-compatible webhook of a failure, notices, drift or rejects. A quiet run sends nothing. */
final class Webhook {
    private static final int MAX_LINES = 20;

    private Webhook() {}

    static void notify(String url, Job job, RunReport report, JsonNode streams, Predicate<Notice> dismissed, Log log) {
        List<String> lines = Stream.of(
                        report.error().stream(),
                        report.notices().stream()
                                .filter(notice -> !dismissed.test(notice))
                                .map(Notice::text),
                        PastRun.drift(streams),
                        report.streams().stream()
                                .filter(stream -> stream.rejected() > 0)
                                .map(stream -> "Stream '" + stream.stream() + "' has " + stream.rejected()
                                        + " rejected records."))
                .flatMap(Function.identity())
                .toList();
        if (lines.isEmpty()) {
            return;
        }
        String text = "The pipeline " + job.label()
                + (job.environment().isEmpty() ? "" : " (" + job.environment() + ")")
                + (report.succeeded() ? " succeeded, with changes.\n" : " failed.\n")
                + lines.stream().limit(MAX_LINES).collect(joining("\n"))
                + (lines.size() > MAX_LINES ? "\nsinger runs --json has " + (lines.size() - MAX_LINES) + " more." : "");
        log.hide(url);
        // Slack reads <...> as a link or a mention.
        WebhookPost.send(
                url,
                Json.object()
                        .put(
                                "text",
                                log.mask(text)
                                        .replace("&", "&amp;")
                                        .replace("<", "&lt;")
                                        .replace(">", "&gt;")),
                log);
    }
}
