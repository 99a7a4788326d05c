package dev.singer4j.http;

import dev.singer4j.DataException;
import dev.singer4j.internal.Percent;
import dev.singer4j.protocol.Json;
import dev.singer4j.state.Cursor;
import dev.singer4j.state.CursorValue;
import dev.singer4j.tap.Slice;
import dev.singer4j.tap.StreamDefinition;
import dev.singer4j.tap.TapStream;
import java.util.List;
import java.util.Optional;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import tools.jackson.databind.JsonNode;

/** A stream that pages through an endpoint. A page's records are yielded only once the whole page has arrived. */
public class RestStream extends TapStream {
    private final RestClient client;
    private final Endpoint endpoint;

    public RestStream(StreamDefinition definition, RestClient client, Endpoint endpoint) {
        super(definition);
        this.client = client;
        this.endpoint = endpoint;
    }

    /** The request for a slice's first page. */
    protected Request firstRequest(Slice slice) {
        String path = Templates.PLACEHOLDER
                .matcher(endpoint.request.path())
                .replaceAll(match -> inPath(match.group(1), slice.partition().path(match.group(1)), false));
        Request request = Templates.fill(endpoint.request, slice.partition()).withPath(path);
        return bound(bound(request, endpoint.start, slice.start()), endpoint.end, slice.end());
    }

    private static Request bound(Request request, Optional<Parameter> parameter, Optional<CursorValue> value) {
        return parameter
                .flatMap(place -> value.map(given -> place.set(request, given.json())))
                .orElse(request);
    }

    /**
     * A placeholder's value, encoded for a path. It stays one segment, unless it {@code keepsSlashes}.
     *
     * @hidden
     */
    protected final String inPath(String name, JsonNode value, boolean keepsSlashes) {
        if (Json.isAbsent(value)
                || value.isContainer()
                || value.asString().matches(keepsSlashes ? "(?s)/*|(.*/)?\\.{1,2}(/.*)?" : "\\.{0,2}")) {
            throw new DataException("Stream '" + definition().name() + "' has no value of '" + name
                    + "' that can stand in a URL's path.");
        }
        String encoded = Percent.encode(value.asString());
        return keepsSlashes ? encoded.replace("%2F", "/") : encoded;
    }

    @Override
    protected Stream<?> records(Slice slice) {
        Listing pages = new Listing(client, endpoint, new Gaps(definition(), slice), firstRequest(slice));
        return StreamSupport.stream(Spliterators.spliteratorUnknownSize(pages, Spliterator.ORDERED), false)
                .onClose(pages::close)
                .flatMap(page -> {
                    slice.nextAnswer();
                    slice.start()
                            .flatMap(start -> definition().descendsBy())
                            .ifPresent(field -> checkDescending(page, field));
                    return page.stream();
                });
    }

    /** The read stops at the first old record, and would miss a newer one behind it. */
    private void checkDescending(List<JsonNode> page, String field) {
        List<CursorValue> values = page.stream()
                .flatMap(record -> CursorValue.placed(Cursor.fieldOf(record, field)).stream())
                .toList();
        for (int i = 1; i < values.size(); i++) {
            CursorValue before = values.get(i - 1);
            if (values.get(i).isComparableTo(before) && values.get(i).compareTo(before) > 0) {
                throw new DataException(
                        "Stream '" + definition().name() + "' is declared sorted by '" + field + "', newest first, but "
                                + values.get(i).text() + " came after " + before.text() + "; do not declare an order.");
            }
        }
    }
}
