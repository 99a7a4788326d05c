package dev.singer4j.http;

import dev.singer4j.protocol.Json;
import dev.singer4j.schema.Names;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.BooleanNode;
import tools.jackson.databind.node.LongNode;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.StringNode;

/** Collects what surrounds a page's records: the headers, and the body's other fields at any depth. It never looks into a record. */
final class Envelope {
    private static final int MAX_FIELDS = 200;

    private static final Pattern PAGING =
            Pattern.compile("(.*_)?(paging|pagination|paginator|pager)(_.*)?|page_info|cursors?");
    private static final Pattern USUAL = Pattern.compile(
            "_?((.*_)?(meta|metadata|info)|pages?|links?|next|next_page|additional_data|attributes|attr)");
    /** These count requests, not records. */
    private static final Pattern QUOTA =
            Pattern.compile("(.*_)?(rate|ratelimit|quota|usage|throttle|cost|credits)(_.*)?");

    private static final Pattern ABOUT_PAGING = Pattern.compile(
            "(.*_)?(more|next|prev|previous|last|pages?|cursor|token|offset|limit|total|count|size)(_.*)?");
    private static final Pattern HEADER = Pattern.compile(
            "(?:(?!.*(?:rate-?limit|quota|nextjs|prev)).*?-)??"
                    + "((?:total|next|has-|more|is-last|continuation|cursor|scroll|locator|page-(?:count|token)|per-page|(?:result|record|item)s?-count).*)");
    private static final Pattern CONTENT_RANGE = Pattern.compile("(?!bytes).*/(\\d+)");

    private final List<JsonNode> records;
    private final Set<JsonNode> namedRecords = Collections.newSetFromMap(new IdentityHashMap<>());
    private final List<Hint> hints = new ArrayList<>();

    private Envelope(List<JsonNode> records) {
        this.records = records;
    }

    static List<Hint> of(Response response, List<JsonNode> records) {
        Envelope envelope = new Envelope(records);
        Links.inHeader(response, "next")
                .ifPresent(link -> envelope.addHeader("link", "next_link", StringNode.valueOf(link)));
        envelope.visit(response.body(), "", "", response.body().has("id") ? Hint.Scope.OWNER : Hint.Scope.NEAR);
        response.headers().forEach((name, values) -> values.forEach(value -> envelope.readHeader(name, value)));
        return envelope.hints;
    }

    /** Whether a field is one that an answer has for the sake of paging. */
    static boolean isAboutPaging(String key) {
        String name = Names.snakeCase(key);
        return !QUOTA.matcher(name).matches()
                && (ABOUT_PAGING.matcher(name).matches()
                        || PAGING.matcher(name).matches()
                        || USUAL.matcher(name).matches());
    }

    private void visit(JsonNode value, String path, String prefix, Hint.Scope scope) {
        if (isFirstRecord(value)) {
            return;
        }
        if (value.isArray()) {
            // Some APIs answer with a list of one envelope, or of the paging and then the records.
            if (value.size() <= 2 && value.valueStream().anyMatch(this::wrapsTheList)) {
                value.forEach(element -> visit(element, path, "", scope));
            }
            return;
        }
        Hint.Scope own = scope != Hint.Scope.OWNER && looksLikePaging(value) ? Hint.Scope.PAGING : scope;
        value.propertyStream()
                .filter(field -> !isNamedRecord(field.getValue()))
                .limit(MAX_FIELDS)
                .forEach(field -> visitField(
                        path + field.getKey(), prefix + Names.snakeCase(field.getKey()), field.getValue(), own));
    }

    private void visitField(String path, String name, JsonNode value, Hint.Scope scope) {
        if (value.isContainer() && holdsRecords(value)) {
            visit(value, path + ".", "", value.has("id") ? Hint.Scope.OWNER : Hint.Scope.NEAR);
            return;
        }
        if (QUOTA.matcher(name).matches()) {
            return;
        }
        boolean isNext = name.startsWith("next");
        if (!value.isObject() || !(PAGING.matcher(name).matches() || name.equals("next"))) {
            hints.add(new Hint("'" + path + "'", name, value.has("relation") ? leastTotal(value) : value, scope));
        }
        if (value.isArray() && name.matches("_?links?")) {
            value.valueStream()
                    .filter(link -> link.path(link.has("rel") ? "rel" : "relation")
                            .stringValue("")
                            .equals("next"))
                    .forEach(link -> hints.add(new Hint(
                            "the next link in '" + path + "'",
                            "next_link",
                            link.path(link.has("href") ? "href" : "url"),
                            scope)));
        } else if (value.isObject() && PAGING.matcher(name).matches()) {
            visit(value, path + ".", "", Hint.Scope.PAGING);
        } else if (value.isObject()
                && scope != Hint.Scope.FAR
                && (isNext || USUAL.matcher(name).matches())) {
            visit(value, path + ".", isNext ? "next_" : "", value.has("id") ? Hint.Scope.OWNER : Hint.Scope.NEAR);
        } else if (value.isObject() && !value.has("id") && !isAnotherList(value)) {
            visit(value, path + ".", "", Hint.Scope.FAR);
        }
    }

    /** A search engine stops counting at some number, and then says that there are more. */
    private static JsonNode leastTotal(JsonNode total) {
        boolean capped = total.path("relation").stringValue("").equals("gte");
        return LongNode.valueOf(Hint.count(total.path("value")) + (capped ? 1 : 0));
    }

    /** Such a list, a facet for one, has paging of its own. */
    private static boolean isAnotherList(JsonNode object) {
        return object.valueStream().anyMatch(inner -> inner.path(0).isObject());
    }

    private static boolean looksLikePaging(JsonNode object) {
        List<String> names = object.propertyNames().stream()
                .limit(MAX_FIELDS)
                .map(Names::snakeCase)
                .toList();
        return names.stream().anyMatch(Hint::isPageSize)
                && names.stream()
                        .anyMatch(name -> name.matches("(current_)?page(_number)?|offset|start(_at|_index)?|skip"));
    }

    @SuppressWarnings("ReferenceEquality")
    private boolean isFirstRecord(JsonNode value) {
        return !records.isEmpty() && records.get(0) == value;
    }

    /** Whether a field's value is a record, as where records stand under their ids. The first of them comes first. */
    private boolean isNamedRecord(JsonNode value) {
        if (isFirstRecord(value)) {
            namedRecords.addAll(records);
        }
        return namedRecords.contains(value);
    }

    private boolean holdsRecords(JsonNode value) {
        if (value.isArray()) {
            return records.isEmpty()
                    ? value.isEmpty()
                    : value.valueStream().limit(2).anyMatch(this::holdsRecords);
        }
        return isFirstRecord(value) || value.valueStream().limit(MAX_FIELDS).anyMatch(this::holdsRecords);
    }

    private boolean wrapsTheList(JsonNode element) {
        return !isFirstRecord(element)
                && (element.isArray()
                        ? holdsRecords(element)
                        : element.valueStream().anyMatch(inner -> inner.isArray() && holdsRecords(inner)));
    }

    private void readHeader(String header, String text) {
        Matcher named = HEADER.matcher(header);
        if (header.equals("content-range")) {
            CONTENT_RANGE
                    .matcher(text)
                    .results()
                    .filter(range -> range.start() == 0)
                    .limit(1)
                    .forEach(range -> addHeader(header, "total", StringNode.valueOf(range.group(1))));
        } else if (header.contains("pagin") && text.startsWith("{")) {
            try {
                visit(Json.parse(text), header + ".", "", Hint.Scope.PAGING);
            } catch (JacksonException e) {
                // It then says nothing that can be read.
            }
        } else if (named.matches()) {
            addHeader(
                    header,
                    Names.snakeCase(named.group(1)),
                    text.matches("(?i)true|false")
                            ? BooleanNode.valueOf(Boolean.parseBoolean(text))
                            : text.matches("(?i)null|none") ? NullNode.getInstance() : StringNode.valueOf(text));
        }
    }

    private void addHeader(String header, String name, JsonNode value) {
        hints.add(new Hint("its header '" + header + "'", name, value, Hint.Scope.NEAR));
    }
}
