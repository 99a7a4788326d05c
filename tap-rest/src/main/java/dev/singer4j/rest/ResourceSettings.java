package dev.singer4j.rest;

import dev.singer4j.config.Config;
import dev.singer4j.config.Setting;
import dev.singer4j.http.ResponseRule;
import dev.singer4j.protocol.Json;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The settings of a resource and of its endpoint. */
final class ResourceSettings {
    enum Method {
        GET,
        POST
    }

    static final Setting<String> PATH = Setting.text("path", "Below the base URL. The default is the resource's name.");
    static final Setting<Method> METHOD = Setting.choice(
            "method",
            "A body needs `post`, unless it is a GraphQL query. A POST is repeated like a GET, so it must only read.",
            Method.class);
    static final Setting<ObjectNode> PARAMS = Setting.object(
            "params",
            "Query parameters. One may be an object with `type` `incremental` and those settings, or `resolve` with `resource` and `field`.");
    static final Setting<ObjectNode> JSON = Setting.object("json", "The POST body.");
    static final Setting<ObjectNode> FORM = Setting.object("data", "The POST body, as a form.");
    static final Setting<String> SELECTOR = PaginatorSettings.path(
            "data_selector",
            "The path of the records. The default is the body if that is a list, or else its only list.");

    static final Setting<List<String>> PARTIAL_LISTS = Setting.names(
            "partial_lists",
            "Fields of the records that may hold only the first page of a list. Otherwise that fails the run.");

    private static final Setting<Integer> STATUS = Setting.integer("status_code", "Holds for this status.", 100, 599);
    private static final Setting<String> CONTENT = Setting.text("content", "Holds if the body contains this.");
    private static final Setting<ResponseRule.Action> ACTION = Setting.choice(
                    "action", "What to do then.", ResponseRule.Action.class)
            .required();
    static final Setting<List<ResponseRule>> ACTIONS = Setting.listOf(
            "response_actions",
            "Rules on answers. The first that holds decides.",
            Setting.group("rule", "One rule.", List.of(STATUS, CONTENT, ACTION)).map(ResourceSettings::rule));

    static final Setting<Config> ENDPOINT = Setting.group(
                    "endpoint",
                    "The request. A text is its path.",
                    List.of(
                            PATH,
                            METHOD,
                            PARAMS,
                            JSON,
                            FORM,
                            ClientSettings.HEADERS,
                            SELECTOR,
                            PARTIAL_LISTS,
                            PaginatorSettings.PAGINATOR.withoutMembersListed(),
                            AuthSettings.AUTH.withoutMembersListed(),
                            IncrementalSettings.INCREMENTAL,
                            ACTIONS))
            .expanding(value -> value.isString() ? Json.object().set("path", value) : value);

    static final Setting<String> NAME = Setting.text("name", "The stream's name, and what children call it.");
    static final Setting<String> TABLE = Setting.text("table_name", "Another name for the stream.");
    static final Setting<List<String>> KEYS = Setting.names("primary_key", "The key fields.");
    static final Setting<List<String>> MERGE_KEY = Setting.names("merge_key", "Suggested to the target.");
    static final Setting<String> DISPOSITION = Setting.json(
            "write_disposition",
            "string",
            "Suggested to the target: `append`, `replace`, `merge`, or `merge` with the `strategy` `scd2`.",
            ResourceSettings::loadMethod);
    static final Setting<Integer> NESTING = Setting.integer(
                    "max_table_nesting", "Suggested to the target, as `max_nesting`.", 0, Integer.MAX_VALUE)
            .map(levels -> Math.min(levels, Json.MAX_DEPTH));
    static final Setting<JsonNode> CONTRACT =
            Setting.json("schema_contract", "object", "Suggested to the target.", value -> value);
    static final Setting<ObjectNode> SCHEMA =
            Setting.object("schema", "The records' JSON Schema. The default is to infer it.");
    static final Setting<List<String>> INHERITED =
            Setting.names("include_from_parent", "The parent's fields to add, each as `_<parent>_<field>`.");
    static final Setting<Boolean> SNAPSHOT = Setting.flag(
            "snapshot",
            "The listing is the whole table, so absent rows count as deleted. The default is true for `scd2`.");
    static final Setting<Boolean> SELECTED = Setting.flag("selected", "With false, it is read only for its children.");

    static final List<Setting<?>> ALL = List.of(
            NAME,
            TABLE,
            KEYS,
            DISPOSITION,
            MERGE_KEY,
            NESTING,
            CONTRACT,
            SCHEMA,
            INHERITED,
            SNAPSHOT,
            SELECTED,
            ENDPOINT,
            Setting.unsupported("parallelized", "set concurrency", value -> true),
            Setting.unsupported("processing_steps", "use stream_maps"),
            Setting.unsupported("columns", "give a schema, or the target's setting of that name"));

    private ResourceSettings() {}

    private static ResponseRule rule(Config rule) {
        if (rule.find(STATUS).isEmpty() && rule.find(CONTENT).isEmpty()) {
            throw new IllegalArgumentException("needs a status_code or a content");
        }
        ResponseRule.Action action = rule.find(ACTION).orElse(ResponseRule.Action.FAIL);
        return new ResponseRule(
                Stream.concat(
                                rule.find(STATUS).map(status -> ResponseRule.onStatus(status, action)).stream(),
                                rule.find(CONTENT).map(text -> ResponseRule.onBody(text, action)).stream())
                        .map(ResponseRule::condition)
                        .reduce(Predicate::and)
                        .orElseThrow(),
                action);
    }

    private static String loadMethod(JsonNode value) {
        String word = (value.isObject() ? value.path("disposition") : value)
                .stringValue("")
                .toLowerCase(Locale.ROOT);
        String strategy = value.path("strategy").stringValue("upsert");
        if (!word.matches("append|replace|merge|scd2")
                || !strategy.matches("upsert|delete-insert|scd2")
                || !List.of("disposition", "strategy").containsAll(value.propertyNames())) {
            throw new IllegalArgumentException(
                    "must be append, replace or merge, or an object with that disposition and the strategy upsert, delete-insert or scd2");
        }
        return strategy.equals("scd2") ? strategy : word;
    }
}
