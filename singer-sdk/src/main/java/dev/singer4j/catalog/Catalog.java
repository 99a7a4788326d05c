package dev.singer4j.catalog;

import dev.singer4j.ConfigException;
import dev.singer4j.config.JsonFiles;
import dev.singer4j.protocol.Json;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The streams that a tap offers, and what a user chose from them. It reads the catalogs of both Singer families. */
public record Catalog(List<CatalogEntry> entries) {

    /** Reads a file such as {@code --discover} prints. It may be a pipe. */
    public static Catalog read(Path file) {
        return of(JsonFiles.readObject(file, "catalog"), "The catalog file " + file);
    }

    /** {@code origin} names the JSON at the start of a sentence. */
    public static Catalog of(JsonNode json, String origin) {
        JsonNode streams = json.path("streams");
        if (!streams.isArray()) {
            throw new ConfigException(origin + " needs a list under \"streams\"; --discover prints one.");
        }
        return new Catalog(streams.valueStream().map(CatalogEntry::new).toList());
    }

    /** The entry with this {@link CatalogEntry#id}. */
    public Optional<CatalogEntry> find(String id) {
        return entries.stream().filter(entry -> entry.id().equals(id)).findFirst();
    }

    /**
     * The entry of a stream that is sent under this name, which may be the entry's name or its id.
     *
     * @hidden
     */
    public Optional<CatalogEntry> sending(String stream) {
        List<CatalogEntry> named =
                entries.stream().filter(entry -> entry.name().equals(stream)).toList();
        return find(stream)
                .or(() -> named.stream().filter(CatalogEntry::selected).findFirst())
                .or(() -> named.stream().findFirst());
    }

    /**
     * A copy with each entry changed.
     *
     * @hidden
     */
    public Catalog map(UnaryOperator<CatalogEntry> change) {
        return new Catalog(entries.stream().map(change).toList());
    }

    /** The catalog as {@code --discover} prints it. */
    public ObjectNode toJson() {
        ObjectNode json = Json.object();
        entries.stream().map(CatalogEntry::json).forEach(json.putArray("streams")::add);
        return json;
    }
}
