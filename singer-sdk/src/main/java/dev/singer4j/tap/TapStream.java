package dev.singer4j.tap;

import dev.singer4j.SingerException;
import dev.singer4j.catalog.CatalogEntry;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** A source of records. The SDK does the rest: schema, selection, bookmarks and messages. */
public abstract class TapStream {
    private final StreamDefinition definition;

    protected TapStream(StreamDefinition definition) {
        this.definition = definition;
    }

    /** A stream without partitions. */
    public static TapStream of(StreamDefinition definition, Function<Slice, Stream<?>> records) {
        return new TapStream(definition) {
            @Override
            protected Stream<?> records(Slice slice) {
                return records.apply(slice);
            }
        };
    }

    public final StreamDefinition definition() {
        return definition;
    }

    /** The stream of the same name to read under a catalog's entry, for a source that can sort or filter by its choices. */
    protected TapStream chosenBy(CatalogEntry entry) {
        return this;
    }

    /**
     * The parts that are read separately, each with its own bookmark. Each is a small map or record that identifies the
     * part from run to run. It is stored in the state, so it must hold no secret.
     */
    protected List<?> partitions() {
        return List.of(Map.of());
    }

    /**
     * Looks at the source before each read by the stream's own cursor. It is for a stream without partitions or windows.
     *
     * @hidden
     */
    protected Optional<Survey> survey(Survey.Resumption from) {
        return Optional.empty();
    }

    /**
     * Yields Java records, maps or JSON objects. They are taken one at a time, and neither side may change one afterwards.
     * With {@code concurrency}, several threads call this at once, for different slices.
     * The stream is closed at the end. To fail, throw a {@link SingerException}.
     */
    protected abstract Stream<?> records(Slice slice);
}
