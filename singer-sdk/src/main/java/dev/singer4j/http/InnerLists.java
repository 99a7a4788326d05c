package dev.singer4j.http;

import dev.singer4j.ExternalException;
import dev.singer4j.schema.Names;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Refuses a record that holds only the first page of a list, such as {@code lines: {data: [...], has_more: true}}.
 *
 * @param allowed the dotted paths of lists that may be cut short, or {@code *}
 * @param advice how to allow one
 */
record InnerLists(Set<String> allowed, String advice) {
    private static final Pattern LIST =
            Pattern.compile("data|items|results|records|nodes|edges|values?|entries|elements");
    private static final Pattern PAGE_INFO = Pattern.compile("page_info|paging|pagination|meta|_?links");
    private static final String ODATA_LINK = "@odata.nextLink";

    void check(Request request, List<JsonNode> records) {
        if (allowed.contains("*")) {
            return;
        }
        for (JsonNode record : records) {
            visit(request, record, null);
        }
    }

    /** The steps from a record down to a value. Only an error needs them as a text. */
    private record Trail(@Nullable Trail parent, String name) {
        @Override
        public String toString() {
            return parent == null ? name : parent + "." + name;
        }
    }

    private void visit(Request request, JsonNode value, @Nullable Trail trail) {
        if (value.isArray()) {
            for (JsonNode element : value) {
                if (element.isContainer()) {
                    visit(request, element, trail);
                }
            }
            return;
        }
        int lists = 0;
        String list = "";
        for (Map.Entry<String, JsonNode> field : value.properties()) {
            if (field.getValue().isContainer()) {
                Trail inner = new Trail(trail, field.getKey());
                visit(request, field.getValue(), inner);
                if (field.getValue().isArray()) {
                    lists++;
                    list = field.getKey();
                    if (value.has(list + ODATA_LINK)) {
                        refuse(request, inner.toString(), "'" + list + ODATA_LINK + "' is set");
                    }
                }
            }
        }
        boolean isListObject =
                trail != null || (!value.has("id") && LIST.matcher(list).matches());
        if (isListObject && (lists == 1 || (lists == 2 && value.has("edges")))) {
            String path = trail == null ? list : trail.toString();
            signOfMore(value, list).ifPresent(sign -> refuse(request, path, sign));
        }
    }

    /** A field named {@code next} or {@code total} may be the record's own, so those count only in the shape of a page. */
    private static Optional<String> signOfMore(JsonNode object, String list) {
        if (object.propertyNames().stream().noneMatch(InnerLists::mayBeASign)) {
            return Optional.empty();
        }
        List<Hint> hints = object.propertyStream()
                .flatMap(field -> field.getValue().isObject()
                                && PAGE_INFO
                                        .matcher(Names.snakeCase(field.getKey()))
                                        .matches()
                        ? field.getValue().propertyStream()
                        : Stream.of(field))
                .map(field ->
                        new Hint(field.getKey(), Names.snakeCase(field.getKey()), field.getValue(), Hint.Scope.FAR))
                .toList();
        boolean sized = hints.stream()
                        .anyMatch(hint ->
                                Hint.isPageSize(hint.name()) && !hint.name().matches("limit|top|take"))
                || (object.has("limit") && object.has("offset"));
        boolean page = !object.has("id") && (sized || LIST.matcher(list).matches());
        return hints.stream()
                .filter(hint -> ((page || !object.has("id") || hint.name().equals("has_more")) && hint.saysMore())
                        || (page
                                && (hint.namesNextPage()
                                        || (hint.name().equals("next")
                                                && hint.value().stringValue("").matches("(https?://|/).*\\?.*"))))
                        || (page
                                && (hint.name().matches("total_(count|size)")
                                        || (sized && hint.name().equals("total")))
                                && Hint.count(hint.value()) > object.get(list).size()))
                .map(hint -> "'" + hint.place() + "' is "
                        + (hint.value().isString() || hint.value().isContainer()
                                ? "set"
                                : hint.value().asString()))
                .findFirst();
    }

    /** A quick test, since most objects with a list are no pages. */
    private static boolean mayBeASign(String key) {
        String name = key.toLowerCase(Locale.ROOT);
        return name.contains("more")
                || name.contains("next")
                || name.contains("total")
                || name.startsWith("pag")
                || name.equals("meta")
                || name.endsWith("links");
    }

    private void refuse(Request request, String path, String sign) {
        if (allowed.stream().noneMatch(field -> (path + ".").startsWith(field + "."))) {
            throw new ExternalException("A record of " + request + " holds only a part of the list '" + path
                    + "', since " + sign + "; read that list as a child stream, and name it in " + advice + ".");
        }
    }
}
