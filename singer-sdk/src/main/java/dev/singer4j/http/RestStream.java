package dev.singer4j.http;

import dev.singer4j.DataException;
import dev.singer4j.ExternalException;
import dev.singer4j.internal.Percent;
import dev.singer4j.protocol.Json;
import dev.singer4j.state.CursorValue;
import dev.singer4j.tap.Slice;
import dev.singer4j.tap.StreamDefinition;
import dev.singer4j.tap.TapStream;
import java.util.List;
import java.util.Optional;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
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
        Request request = endpoint.request.withPath(
                fillPath(endpoint.request.path(), name -> slice.partition().path(name)));
        return bound(bound(request, endpoint.start, slice.start()), endpoint.end, slice.end());
    }

    private static Request bound(Request request, Optional<Parameter> parameter, Optional<CursorValue> value) {
        return parameter
                .flatMap(place -> value.map(given -> place.set(request, given.json())))
                .orElse(request);
    }

    /**
     * Replaces each {@code {name}} by its value, encoded so that it stays one segment.
     *
     * @hidden
     */
    protected final String fillPath(String template, Function<String, JsonNode> values) {
        return PLACEHOLDER.matcher(template).replaceAll(match -> {
            JsonNode value = values.apply(match.group(1));
            if (Json.isAbsent(value) || value.isContainer() || value.asString().matches("\\.{0,2}")) {
                throw new DataException("Stream '" + definition().name() + "' has no value of '" + match.group(1)
                        + "' that can stand in a URL's path.");
            }
            return Percent.encode(value.asString());
        });
    }

    @Override
    protected Stream<?> records(Slice slice) {
        PageReader reader = new PageReader(client, endpoint, (request, midway) -> {
            if (midway && definition().mustReadToTheEnd()) {
                throw new ExternalException(
                        "A rule ignores the answer to " + request + ", but that would let the bookmark of '"
                                + definition().name()
                                + "' pass unread pages; ignore it only on a first page, or declare the cursor sorted.");
            }
            slice.skipped("a rule ignores the answer to " + request);
        });
        Listing pages = new Listing(endpoint, reader, definition().identity(), firstRequest(slice));
        return StreamSupport.stream(Spliterators.spliteratorUnknownSize(pages, Spliterator.ORDERED), false)
                .onClose(pages::close)
                .flatMap(List::stream);
    }
}
