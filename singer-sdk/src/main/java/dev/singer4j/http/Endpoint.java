package dev.singer4j.http;

import java.util.Optional;

/**
 * A paginated listing. Immutable: each method returns a changed copy.
 *
 * @param recordsPath the dotted path of the records in a body; empty if the body is the list
 * @param startParameter the query parameter that takes the bookmark, as an inclusive lower bound
 */
public record Endpoint(Request request, String recordsPath, Paginator paginator, Optional<String> startParameter) {

    /** A single page whose body is the list. {@code {name}} in the path stands for that field of the partition. */
    public static Endpoint get(String path) {
        return new Endpoint(Request.get(path), "", Paginator.singlePage(), Optional.empty());
    }

    public Endpoint query(String name, Object value) {
        return new Endpoint(request.withQuery(name, value), recordsPath, paginator, startParameter);
    }

    public Endpoint recordsAt(String path) {
        return new Endpoint(request, path, paginator, startParameter);
    }

    public Endpoint paginatedBy(Paginator pages) {
        return new Endpoint(request, recordsPath, pages, startParameter);
    }

    public Endpoint startingAt(String parameter) {
        return new Endpoint(request, recordsPath, paginator, Optional.of(parameter));
    }
}
