package dev.singer4j.http;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** A paginated listing. Immutable: each method returns a changed copy. */
public final class Endpoint {
    final Request request;
    Optional<JsonPath> records = Optional.empty();
    Paginator paginator = Paginator.detected();
    Optional<Parameter> start = Optional.empty();
    Optional<Parameter> end = Optional.empty();
    boolean checked = true;
    boolean steady;
    InnerLists innerLists = new InnerLists(Set.of(), "the endpoint's partialLists()");
    String recordsSetting = "recordsAt";
    String steadyAdvice = "declare the endpoint steady()";

    private Endpoint(Request request) {
        this.request = request;
    }

    /** {@code {name}} in the path, a query parameter, a header or the body stands for that field of the partition. */
    public static Endpoint get(String path) {
        return of(Request.get(path));
    }

    /** As {@link #get}, with a map, record or tree as the JSON body. The request must be safe to repeat. */
    public static Endpoint post(String path, Object body) {
        return of(Request.post(path, body));
    }

    /** A listing that starts with any request, such as a POST of a form. */
    public static Endpoint of(Request request) {
        return new Endpoint(request);
    }

    /** Sets a query parameter, such as the page size. A list repeats it. */
    public Endpoint query(String name, Object value) {
        return with(request.withQuery(name, value), copy -> {});
    }

    /** Sets a header of every page's request. Credentials belong in an {@link Authenticator}, which masks them. */
    public Endpoint header(String name, String value) {
        return with(request.withHeader(name, value), copy -> {});
    }

    /**
     * The path of the records, such as {@code data.items} or {@code $.edges[*].node}. Without one they are the body if
     * that is a list, or else its only list. Those that {@code *} finds in an object get their names as their key.
     */
    public Endpoint recordsAt(String path) {
        return with(request, copy -> copy.records = Optional.of(new JsonPath(path)));
    }

    /**
     * The settings to name in errors, if users choose {@link #recordsAt}, {@link #steady} and {@link #partialLists}.
     *
     * @hidden
     */
    public Endpoint namingSettings(String recordsKey, String steadyKey, String listsKey) {
        return with(request, copy -> {
            copy.recordsSetting = recordsKey;
            copy.steadyAdvice = "set " + steadyKey + " to true";
            copy.innerLists = new InnerLists(innerLists.allowed(), listsKey);
        });
    }

    /** The default is {@link Paginator#detected}. */
    public Endpoint paginatedBy(Paginator pages) {
        return with(request, copy -> copy.paginator = pages);
    }

    /** Trusts the paginator. Otherwise the run fails if the last page says that there is more, as by {@code has_more} or {@code total}. */
    public Endpoint unchecked() {
        return with(request, copy -> copy.checked = false);
    }

    /** Promises that no row comes, goes or moves during a run. Otherwise a page at an offset or number is read twice, to see that. */
    public Endpoint steady() {
        return with(request, copy -> copy.steady = true);
    }

    /** Lets records hold only the first page of the lists at these dotted paths, or of all with {@code *}. Otherwise that fails the run. */
    public Endpoint partialLists(String... paths) {
        return with(request, copy -> copy.innerLists = new InnerLists(Set.copyOf(List.of(paths)), innerLists.advice()));
    }

    /** The query parameter that takes the cursor's inclusive lower bound. */
    public Endpoint startingAt(String parameter) {
        return startingAt(Parameter.query(parameter));
    }

    /** Takes the cursor's inclusive lower bound, where there is one. */
    public Endpoint startingAt(Parameter parameter) {
        return with(request, copy -> copy.start = Optional.of(parameter));
    }

    /** Takes the upper bound of a window or a backfill, which the API may treat as inclusive or not. */
    public Endpoint endingAt(Parameter parameter) {
        return with(request, copy -> copy.end = Optional.of(parameter));
    }

    private Endpoint with(Request other, Consumer<Endpoint> change) {
        Endpoint copy = new Endpoint(other);
        copy.records = records;
        copy.paginator = paginator;
        copy.start = start;
        copy.end = end;
        copy.checked = checked;
        copy.steady = steady;
        copy.innerLists = innerLists;
        copy.steadyAdvice = steadyAdvice;
        copy.recordsSetting = recordsSetting;
        change.accept(copy);
        return copy;
    }
}
