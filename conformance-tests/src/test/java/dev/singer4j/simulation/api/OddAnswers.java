package dev.singer4j.simulation.api;

import dev.singer4j.simulation.model.Action;
import dev.singer4j.simulation.model.Dice;
import dev.singer4j.simulation.model.Events;
import dev.singer4j.simulation.model.Month;
import dev.singer4j.simulation.model.Stream;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** What one resource does besides listing its records. */
final class OddAnswers {
    private final Resource resource;
    private final Stream stream;
    private final Month month;
    private final Dice dice;

    OddAnswers(Resource resource, Month month) {
        this.resource = resource;
        this.month = month;
        stream = resource.stream;
        dice = month.dice();
    }

    void offer(Events events) {
        offerPassing(events);
        offerLasting(events);
        Records records = resource.records;
        events.add("field added", stream, true, records::addField);
        events.addRare("304", List.of(stream), !stream.incremental() && month.isSettled(stream), () -> {
            month.rest(stream);
            month.lasts(stream, 1, answer((ordinal, request, right) -> new Answer(304, "")));
        });
        // A short page can mean a hidden row or a cap, not both; and a page that is hidden whole would look like the
        // end.
        boolean mayHide = !resource.capsPages && records.hidden.size() < 2;
        events.add("row hidden", stream, mayHide, () -> {
            int id = dice.pick(records.visibleIds());
            month.note(stream.name() + ": hides " + id + " after cutting the page");
            records.hidden.add(id);
        });
        events.add("embedded list cut short", stream, true, () -> {
            int id = dice.pick(records.visibleIds());
            records.edit(id, Records.EMBEDDED_COMMENTS + 1);
            month.mayFail(stream, "comments", () -> {
                if (records.entries.containsKey(id)) {
                    records.edit(id, 0);
                }
            });
        });
        // Nothing in a plain list of rows says that there are more.
        boolean showsMore = resource.paging != Paging.OFFSET && resource.paging != Paging.PAGE_NUMBER;
        events.addRare("paging starts", List.of(stream), !resource.pages && showsMore, () -> {
            resource.pages = true;
            month.mayFail(stream, "paginat", () -> resource.paginatorIsSet = true);
        });
    }

    /** Those that asking again gets past. */
    private void offerPassing(Events events) {
        events.add("429", stream, true, () -> once(() -> new Answer(429, Map.of("Retry-After", "0"), "{}")));
        events.add("503 or a cut connection", stream, true, () -> {
            Answer answer = dice.oneOf(new Answer(503, "<html>Try later</html>"), Answer.CUT);
            once(() -> answer);
        });
        events.add(
                "403 for the rate limit",
                stream,
                true,
                () -> once(() -> new Answer(
                        403,
                        Map.of(
                                "X-RateLimit-Remaining",
                                "0",
                                "X-RateLimit-Reset",
                                String.valueOf(resource.date().getEpochSecond() + 1)),
                        "{\"message\": \"API rate limit exceeded\"}")));
    }

    /** Those that may fail a run. */
    private void offerLasting(Events events) {
        events.add("202", stream, true, () -> from(new Answer(202, "{}"), "\\b202\\b"));
        events.add("500", stream, true, () -> from(new Answer(500, "{}"), "\\b500\\b"));
        events.add(
                "error in a 200",
                stream,
                true,
                () -> from(new Answer(200, "{\"data\": [], \"error\": \"index offline\"}"), "index offline"));
        events.add("flag missing", stream, resource.paging == Paging.TOKEN && resource.pages, () -> {
            Answer flagless = new Answer(200, dice.oneOf("{}", "{\"data\": []}"));
            month.note("later pages are " + flagless.body());
            month.mayFail(
                    stream,
                    "has_more|'data'",
                    answer((ordinal, request, right) -> request.query().containsKey("after") ? flagless : right));
        });
    }

    private void once(Supplier<Answer> odd) {
        int at = dice.between(1, 3);
        month.note("at request " + at);
        month.lasts(stream, 1, answer((ordinal, request, right) -> ordinal == at ? odd.get() : right));
    }

    private void from(Answer odd, String naming) {
        int first = dice.between(1, 4);
        month.note("from request " + first + " on");
        month.mayFail(stream, naming, answer((ordinal, request, right) -> ordinal >= first ? odd : right));
    }

    /** Gives what ends it. */
    private Action answer(Resource.Oddity oddity) {
        resource.oddity = oddity;
        return () -> resource.oddity = Resource.Oddity.NONE;
    }
}
