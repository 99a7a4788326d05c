package dev.singer4j.http;

import dev.singer4j.protocol.Json;
import java.util.function.Predicate;

/** What to do with the answers that meet a condition. The first rule that holds decides, before the client's own. */
public record ResponseRule(Predicate<Response> condition, Action action) {

    /** What a rule asks for. */
    public enum Action {
        /** Repeat the request, as after a 503. */
        RETRY,
        /** End the listing there. Its stream then does not count as complete. */
        IGNORE,
        /** Fail the stream, without another try. */
        FAIL,
        /** Read the records, although the status or the body reports an error. An error without records is no empty list, unless it is a 404 or 410. */
        ACCEPT
    }

    /** Holds for the answers with this HTTP status. */
    public static ResponseRule onStatus(int status, Action action) {
        return new ResponseRule(response -> response.status() == status, action);
    }

    /** Holds where the body, as compact JSON if it is JSON, contains the text. */
    public static ResponseRule onBody(String text, Action action) {
        String compact = text.replaceAll("\"\\s*:\\s*", "\":");
        return new ResponseRule(
                response -> {
                    String body =
                            response.body().isString() ? response.body().stringValue() : Json.text(response.body());
                    return body.contains(text) || body.contains(compact);
                },
                action);
    }
}
