package dev.singer4j.http;

import dev.singer4j.ExternalException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import okhttp3.HttpUrl;

/** Follows links to further pages. */
final class Links {
    private static final Pattern LINK = Pattern.compile("<([^>]*)>((?:[^,\"<]|\"[^\"]*\")*+)");
    private static final Pattern RELATIONS = Pattern.compile("(?i);\\s*rel\\s*=\\s*(?:\"([^\"]*)\"|([^\\s;]+))");

    private Links() {}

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
