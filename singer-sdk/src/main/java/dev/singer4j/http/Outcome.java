package dev.singer4j.http;

import dev.singer4j.internal.RateLimits;
import dev.singer4j.protocol.Json;
import dev.singer4j.schema.Names;
import java.net.HttpURLConnection;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What an answer amounts to, unless a rule says otherwise. */
enum Outcome {
    GOOD,
    /** The server is still at work on it, or says that it is only a part. */
    UNFINISHED,
    /** A passing fault. */
    BUSY,
    /** A rate limit or a quota. */
    LIMITED,
    /** The credentials are wrong, or do not reach this far. */
    REFUSED,
    ERROR;

    /** What a request is for. */
    enum Wanted {
        ANYTHING,
        TOKEN,
        /** A page whose body is its records, so that a field such as {@code error} may be a record's own. */
        RECORDS,
        /** A page whose body has other fields around its records. */
        ENVELOPE
    }

    /** A body with no other field is no record. */
    private static final Set<String> ERROR_FIELDS =
            Set.of("error", "errors", "message", "status", "code", "ok", "success");

    private static final Pattern ERROR_NAME = Pattern.compile(
            "(has_|is_)?errors?(_?(code|message|messages|msg|description|details?|response))?|err(_?(code|no|msg))?|exception|fault");
    private static final Pattern HARMLESS =
            Pattern.compile("(?i)|0+|20\\d|ok|none|null|false|no[ _]?errors?\\.?|.*\\bsuccess.*");
    private static final Pattern STATUS_NAME =
            Pattern.compile("(http_|response_)?(status|code|status_code)|stat|result");
    private static final Pattern FAILED = Pattern.compile(
            "(?i)[45]\\d\\d|error|fail|failed|failure|false|forbidden|unauthorized|throttled|[a-z_]+_(error|denied|limit|limited|exceeded)");
    private static final Pattern PARTIAL =
            Pattern.compile("(is_)?(partial|incomplete)(_(results?|search|data|response))?|timed_out|terminated_early");
    private static final Pattern PENDING = Pattern.compile("(?i)pending|queued|processing|running|in[ _-]?progress");
    private static final Pattern RATE_LIMIT = Pattern.compile(
            "(?i)rate.?limit|too.?many.?requests|throttl|(quota|daily.?limit|request.?limit).{0,20}exceeded|exceeded.{0,30}quota|over_query_limit");

    ResponseRule.Action usualAction() {
        return switch (this) {
            case GOOD -> ResponseRule.Action.ACCEPT;
            case UNFINISHED, BUSY, LIMITED -> ResponseRule.Action.RETRY;
            case REFUSED, ERROR -> ResponseRule.Action.FAIL;
        };
    }

    static Outcome of(Response response, Wanted wanted) {
        int status = response.status();
        if (status == 429) {
            return LIMITED;
        }
        if (status == HttpURLConnection.HTTP_CLIENT_TIMEOUT || status >= 500) {
            return BUSY;
        }
        boolean listing = wanted == Wanted.RECORDS || wanted == Wanted.ENVELOPE;
        if (listing && status == HttpURLConnection.HTTP_ACCEPTED) {
            return UNFINISHED;
        }
        JsonNode body = response.body();
        if (status / 100 == 2 && !reportsError(body, wanted)) {
            return wanted == Wanted.ENVELOPE && isUnfinished(body) ? UNFINISHED : GOOD;
        }
        if ((status == HttpURLConnection.HTTP_FORBIDDEN || status / 100 == 2) && isRateLimit(response)) {
            return LIMITED;
        }
        return status == HttpURLConnection.HTTP_UNAUTHORIZED
                        || status == HttpURLConnection.HTTP_FORBIDDEN
                        || wanted == Wanted.TOKEN
                ? REFUSED
                : ERROR;
    }

    private static boolean isRateLimit(Response response) {
        RateLimits limits = new RateLimits(response.headers());
        return limits.isUsedUp()
                || limits.retryAfter().isPresent()
                || RATE_LIMIT.matcher(complaint(response)).find();
    }

    /** The part of a bad answer that says what is wrong. */
    static String complaint(Response response) {
        JsonNode body =
                response.status() / 100 == 2 && !response.body().path("errors").isEmpty()
                        ? response.body().get("errors")
                        : response.body();
        if (response.status() / 100 == 2 && body instanceof ObjectNode object) {
            // The records that came along would crowd it out.
            ObjectNode rest = Json.object();
            object.propertyStream()
                    .filter(field -> !field.getValue().path(0).isObject()
                            || ERROR_NAME
                                    .matcher(Names.snakeCase(field.getKey()))
                                    .matches())
                    .forEach(field -> rest.set(field.getKey(), field.getValue()));
            return Json.text(rest);
        }
        return body.isMissingNode() ? "" : body.isString() ? body.stringValue() : Json.text(body);
    }

    /** GraphQL and some other APIs answer 200 whatever happens, and may send a part of the data with the error. */
    private static boolean reportsError(JsonNode body, Wanted wanted) {
        if (wanted == Wanted.ENVELOPE) {
            return hasUsualError(body)
                    || (!body.has("id") && envelopeFields(body).anyMatch(Outcome::isError));
        }
        return ERROR_FIELDS.containsAll(body.propertyNames())
                ? hasUsualError(body)
                        || (wanted == Wanted.RECORDS
                                && body.has("message")
                                && body.propertyStream().anyMatch(Outcome::isError))
                : wanted == Wanted.RECORDS && isOnlyAnError(body);
    }

    private static boolean hasUsualError(JsonNode body) {
        return Stream.of("error", "errors")
                        .map(body::path)
                        .anyMatch(error ->
                                !error.isEmpty() || !error.stringValue("").isEmpty() || error.booleanValue(false))
                || body.path("status").stringValue("").matches("(?i)error|fail|failed|failure")
                || Stream.of("ok", "success").anyMatch(flag -> !body.path(flag).booleanValue(true));
    }

    private static boolean isOnlyAnError(JsonNode body) {
        return body.propertyNames().stream()
                        .map(Names::snakeCase)
                        .allMatch(name -> ERROR_FIELDS.contains(name)
                                || ERROR_NAME.matcher(name).matches())
                && body.propertyStream().anyMatch(Outcome::isError);
    }

    private static Stream<Map.Entry<String, JsonNode>> envelopeFields(JsonNode body) {
        return Stream.of(body, body.path("meta"), body.path("metadata"), body.path("status"))
                .flatMap(object -> object.propertyStream().limit(100));
    }

    private static boolean isError(Map.Entry<String, JsonNode> field) {
        String name = Names.snakeCase(field.getKey());
        JsonNode value = field.getValue();
        if (ERROR_NAME.matcher(name).matches()) {
            return value.isContainer()
                    ? !value.isEmpty()
                    : !value.isNull() && !HARMLESS.matcher(value.asString()).matches();
        }
        return value.isValueNode()
                && (name.matches("ok|(is_)?(success|successful|succeeded)")
                        ? value.asString().equalsIgnoreCase("false")
                        : STATUS_NAME.matcher(name).matches()
                                && !(name.equals("result") && value.isNumber())
                                && FAILED.matcher(value.asString()).matches());
    }

    /** A body with an id is a thing of its own, whose status is not that of the answer. */
    private static boolean isUnfinished(JsonNode body) {
        if (body.has("id") || !body.isObject()) {
            return false;
        }
        return body.path("_shards").path("failed").asLong(0) > 0
                || !body.path("jobComplete").booleanValue(true)
                || envelopeFields(body)
                        .anyMatch(field -> field.getValue().booleanValue(false)
                                && PARTIAL.matcher(Names.snakeCase(field.getKey()))
                                        .matches())
                || (Stream.of("status", "state")
                                .anyMatch(
                                        name -> PENDING.matcher(body.path(name).stringValue(""))
                                                .matches())
                        && body.propertyNames().stream().noneMatch(name -> name.matches("count|total.*|page|has_more"))
                        && body.valueStream().noneMatch(value -> value.path(0).isObject()));
    }
}
