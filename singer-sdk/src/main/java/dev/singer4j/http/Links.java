package dev.singer4j.http;

import dev.singer4j.ExternalException;
import dev.singer4j.internal.Percent;
import dev.singer4j.schema.Names;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import okhttp3.HttpUrl;
import tools.jackson.databind.JsonNode;

/** Follows links to further pages, and reads the paging in a URL. */
final class Links {
    private static final Pattern LINK = Pattern.compile("<([^>]*)>((?:[^,\"<]|\"[^\"]*\")*+)");
    private static final Pattern RELATIONS = Pattern.compile("(?i);\\s*rel\\s*=\\s*(?:\"([^\"]*)\"|([^\\s;]+))");

    private static final Pattern COUNTING_PARAMETER = Pattern.compile(
            "(?i)[$_]?(page[_.\\[]?(number|num|no|index|offset)?]?|paged|offset|skip|start_?(at|index)?)=\\d{1,9}");
    private static final Pattern TOKEN_PARAMETER =
            Pattern.compile("(?i)[^=]*(cursor|token|after|scroll|session)[^=]*=.+");

    static final Paginator DETECTED = page -> inHeader(page.response(), "next")
            .or(() -> new PageHints(page).link())
            .map(link -> follow(page, link));

    private Links() {}

    /** Whether a link or token is an offset or a page number after all. */
    static boolean namesPosition(Request before, Request next) {
        Set<String> changed = parameters(next);
        changed.removeAll(parameters(before));
        return changed.stream().anyMatch(COUNTING_PARAMETER.asMatchPredicate())
                && changed.stream().noneMatch(TOKEN_PARAMETER.asMatchPredicate());
    }

    /** Whether a text in the answer for a first page is a link to a later page of the same listing. */
    static boolean leadsOn(Response first, String link) {
        HttpUrl own = HttpUrl.get(first.url());
        HttpUrl url = own.resolve(link);
        if (url == null || !url.encodedPath().equals(own.encodedPath())) {
            return false;
        }
        Set<String> changed = parameters(Request.get(url.toString()));
        changed.removeAll(parameters(Request.get(first.url())));
        return changed.stream()
                .anyMatch(COUNTING_PARAMETER
                        .asMatchPredicate()
                        .or(TOKEN_PARAMETER.asMatchPredicate())
                        .and(parameter -> !parameter.matches(".*=[01]|(?i).*(sync|delta|access).*=.*")));
    }

    /** The page size that a request asks for under a usual name, or 0. */
    static int pageSize(Request request) {
        return Stream.concat(
                        parameters(request).stream(),
                        request.body().stream()
                                .flatMap(JsonNode::propertyStream)
                                .map(field -> field.getKey() + "=" + field.getValue()))
                .map(parameter -> parameter.split("=", 2))
                .filter(pair -> pair.length == 2
                        && pair[1].matches("\\d{1,9}")
                        && (Hint.isPageSize(Names.snakeCase(pair[0])) || pair[0].matches("count|size|rows")))
                .mapToInt(pair -> Integer.parseInt(pair[1]))
                .min()
                .orElse(0);
    }

    /** Each as {@code name=value}. */
    private static Set<String> parameters(Request request) {
        return Stream.concat(
                        Pattern.compile("[?&]")
                                .splitAsStream(request.path())
                                .skip(1)
                                .map(Percent::decode),
                        request.query().entrySet().stream()
                                .map(entry -> entry.getKey() + "=" + String.join(",", entry.getValue())))
                .collect(Collectors.toCollection(HashSet::new));
    }

    /** The link at a path of the body, where it may be an object with an {@code href}. */
    static Optional<String> inBody(Page page, String path) {
        JsonNode value = page.response().at(path);
        JsonNode link = value.isObject() ? value.path(value.has("href") ? "href" : "url") : value;
        if (Hint.isToken(value) && (link.isContainer() || link.isMissingNode())) {
            throw Paging.unfinished(page, "'" + path + "' holds something other than a link");
        }
        return Optional.of(link).filter(Hint::isToken).map(JsonNode::asString);
    }

    /** The link already holds its query, so the first request's is not added again. */
    static Request follow(Page page, String link) {
        HttpUrl url = HttpUrl.get(page.response().url()).resolve(link);
        if (url == null) {
            throw new ExternalException("The next link of " + page.request() + " is not an HTTP URL.");
        }
        return new Request(
                url.toString(),
                Map.of(),
                page.request().headers(),
                page.request().body(),
                page.request().form());
    }

    /** Reads RFC 8288's {@code Link} header, in which a link may have several relations. */
    static Optional<String> inHeader(Response response, String relation) {
        return response.headers().getOrDefault("link", List.of()).stream()
                .flatMap(header -> LINK.matcher(header).results())
                .filter(link -> RELATIONS
                        .matcher(link.group(2))
                        .results()
                        .map(found -> found.group(found.group(1) == null ? 2 : 1))
                        .flatMap(Pattern.compile("\\s+")::splitAsStream)
                        .anyMatch(relation::equalsIgnoreCase))
                .map(link -> link.group(1))
                .findFirst();
    }
}
