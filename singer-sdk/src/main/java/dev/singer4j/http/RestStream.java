package dev.singer4j.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.singer4j.DataException;
import dev.singer4j.ExternalException;
import dev.singer4j.protocol.Json;
import dev.singer4j.schema.ContentHash;
import dev.singer4j.schema.JavaValues;
import dev.singer4j.tap.Slice;
import dev.singer4j.tap.StreamDefinition;
import dev.singer4j.tap.TapStream;
import java.net.URLEncoder;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A stream that pages through an endpoint. A page's records are yielded only once the whole page has arrived. */
public class RestStream extends TapStream {
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{([^{}]+)}");

    private final RestClient client;
    private final Endpoint endpoint;

    public RestStream(StreamDefinition definition, RestClient client, Endpoint endpoint) {
        super(definition);
        this.client = client;
        this.endpoint = endpoint;
    }

    /** The request for a slice's first page. */
    protected Request firstRequest(Slice slice) {
        Request template = endpoint.request();
        String path = PLACEHOLDER.matcher(template.path()).replaceAll(match -> segment(slice, match.group(1)));
        Request request = new Request(path, template.query(), template.headers(), template.body());
        return endpoint.startParameter()
                .flatMap(name -> slice.start().map(start -> request.withQuery(name, start.text())))
                .orElse(request);
    }

    private String segment(Slice slice, String field) {
        JsonNode value = slice.partition().path(field);
        if (Json.isAbsent(value) || value.isContainer() || value.asString().matches("\\.{0,2}")) {
            throw new DataException("Stream '" + definition().name() + "' has a partition whose '" + field
                    + "' cannot stand in a URL's path.");
        }
        return URLEncoder.encode(value.asString(), UTF_8).replace("+", "%20");
    }

    @Override
    protected Stream<?> records(Slice slice) {
        Set<Long> requested = new HashSet<>();
        return Stream.iterate(
                        Optional.of(fetch(firstRequest(slice), 0, requested)),
                        Optional::isPresent,
                        last -> last.flatMap(page -> endpoint.paginator()
                                .next(page)
                                .map(next -> fetch(next, page.recordsSoFar(), requested))))
                .flatMap(page -> page.orElseThrow().records().stream());
    }

    private Page fetch(Request request, long recordsBefore, Set<Long> requested) {
        if (!requested.add(ContentHash.of(JavaValues.toJson(request)))) {
            throw new ExternalException(request + " leads to a page that has been read already; check the paginator.");
        }
        Response response = client.send(request);
        JsonNode found = response.at(endpoint.recordsPath());
        if (!found.isContainer() && !found.isNull() && !response.body().isMissingNode()) {
            throw new ExternalException("The answer to " + request + " has no records at '" + endpoint.recordsPath()
                    + "'; its fields are " + response.body().propertyNames() + ".");
        }
        List<JsonNode> records =
                found.isObject() ? List.of(found) : found.valueStream().toList();
        return new Page(request, response, records, recordsBefore + records.size());
    }
}
