package dev.singer4j.http;

import dev.singer4j.ExternalException;
import dev.singer4j.protocol.Json;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** Finds the records in the answers of one listing, and tells a page that leaves them out from an answer that is no page. */
final class RecordFinder {
    private static final Pattern NO_RECORDS = Pattern.compile("(?i)_?(errors|warnings|messages|links)");
    private static final Pattern VERDICT =
            Pattern.compile("(?i).*(status|state|code|message|msg|reason|detail|note|result)");
    private static final Pattern MESSAGE = Pattern.compile("(?i)message|msg|reason|detail");

    private static final Pattern TROUBLE = Pattern.compile(
            "(?i)unavailable|maintenance|try again|timed? ?out|exceeded|too many|denied|forbidden|unauthori[sz]ed|went wrong|(internal|server) error");

    private final Endpoint endpoint;
    private final String keyField;

    /** The last answer that had records, which shows what this listing's pages look like. */
    private JsonNode model = MissingNode.getInstance();

    private Optional<String> listName = Optional.empty();

    RecordFinder(Endpoint endpoint, List<String> keys) {
        this.endpoint = endpoint;
        keyField = keys.size() == 1 ? keys.get(0) : "id";
    }

    /** What stands in the place of the records; missing if nothing does. */
    JsonNode find(JsonNode body) {
        if (body.isArray() && body.isEmpty()) {
            return body;
        }
        if (body.isObject()
                && body.isEmpty()
                && endpoint.records.filter(JsonPath::startsWithWildcard).isEmpty()) {
            return MissingNode.getInstance();
        }
        return endpoint.records.map(path -> path.recordsIn(body, keyField)).orElseGet(() -> onlyList(body));
    }

    static List<JsonNode> asRecords(JsonNode found) {
        return found.isObject() && !found.isEmpty()
                ? List.of(found)
                : found.valueStream().toList();
    }

    /** {@code accepted} says that a rule vouches for the answer. */
    List<JsonNode> records(PageReader.Place place, Response answer, boolean accepted) {
        JsonNode body = answer.body();
        JsonNode found = find(body);
        boolean vouchedFor = accepted && (found.isNull() || answer.status() / 100 != 2);
        if (!found.isContainer()
                && !vouchedFor
                && !(Json.isAbsent(found) && isEmptyPage(place, answer, found.isNull()))) {
            throw new ExternalException("The answer to " + place.request()
                    + endpoint.records
                            .map(path -> " has no records at '" + path + "'")
                            .orElse(" has no one list that is surely its records")
                    + "; its fields are " + body.propertyNames()
                    + (model.isMissingNode() && !found.isNull()
                            ? ", so set " + endpoint.recordsSetting
                                    + " to the path of the records, or to $ if the answer is one."
                            : ", and it may be an error, so run again, or accept it by a rule."));
        }
        if (found.isEmpty() && !accepted && body.propertyStream().anyMatch(RecordFinder::tellsOfTrouble)) {
            throw new ExternalException("The answer to " + place.request()
                    + " has no records, and a message that may be an error; run again, or accept it by a rule.");
        }
        model = found.isEmpty() ? model : body;
        return asRecords(found);
    }

    /** A page without records is made of paging, and of what the other pages have. An error in a 200 is not. */
    private boolean isEmptyPage(PageReader.Place place, Response answer, boolean isNull) {
        JsonNode body = answer.body();
        if (!body.isObject()) {
            return body.isMissingNode() || isNull;
        }
        if (!isNull && body.propertyStream().anyMatch(this::mayHoldRecords)) {
            return false;
        }
        PageHints hints = new PageHints(place.holding(answer, List.of(), false));
        if (hints.saysDone() || (model.isMissingNode() && hints.total() == 0 && !hasComplaint(body))) {
            return true;
        }
        if (isNull && model.isMissingNode()) {
            return !hasComplaint(body);
        }
        return body.propertyStream().allMatch(this::belongsToAPage);
    }

    private boolean mayHoldRecords(Map.Entry<String, JsonNode> field) {
        if (field.getKey().matches("_?links?") || field.getValue().equals(model.get(field.getKey()))) {
            return false;
        }
        return hasListOfObjects(field.getValue())
                || (model.isMissingNode() && !field.getValue().isEmpty() && !Envelope.isAboutPaging(field.getKey()));
    }

    private static boolean hasListOfObjects(JsonNode value) {
        return value.isArray()
                ? value.path(0).isObject()
                : value.valueStream().anyMatch(RecordFinder::hasListOfObjects);
    }

    private boolean belongsToAPage(Map.Entry<String, JsonNode> field) {
        JsonNode usual = model.path(field.getKey());
        if (Envelope.isAboutPaging(field.getKey())) {
            return true;
        }
        boolean isVerdict =
                usual.isValueNode() && VERDICT.matcher(field.getKey()).matches();
        return isVerdict ? usual.equals(field.getValue()) : !usual.isMissingNode();
    }

    private static boolean hasComplaint(JsonNode body) {
        return body.propertyStream()
                .anyMatch(
                        field -> MESSAGE.matcher(field.getKey()).matches()
                                && !field.getValue()
                                        .stringValue("")
                                        .matches(
                                                "(?is)|ok|.*(success|succeed|\\bno (\\w+ )?(records?|results?|data|items?)\\b).*"));
    }

    private static boolean tellsOfTrouble(Map.Entry<String, JsonNode> field) {
        return MESSAGE.matcher(field.getKey()).matches()
                && TROUBLE.matcher(field.getValue().stringValue("")).find();
    }

    private JsonNode onlyList(JsonNode body) {
        if (body.isArray()) {
            return body;
        }
        if (listName.isPresent()) {
            return body.path(listName.get());
        }
        List<String> lists = body.propertyNames().stream()
                .filter(name -> body.get(name).isArray())
                .toList();
        if (lists.size() != 1 || NO_RECORDS.matcher(lists.get(0)).matches()) {
            return MissingNode.getInstance();
        }
        JsonNode list = body.get(lists.get(0));
        // The body may be one record with a list in it, or keep its records deeper down.
        boolean doubtful = body.has("id")
                || (list.isEmpty()
                        && body.valueStream()
                                .filter(JsonNode::isObject)
                                .flatMap(JsonNode::valueStream)
                                .anyMatch(inner -> inner.path(0).isObject()));
        if (!doubtful && !list.isEmpty()) {
            listName = Optional.of(lists.get(0));
        }
        return doubtful ? MissingNode.getInstance() : list;
    }
}
