package dev.singer4j.catalog;

import dev.singer4j.ConfigException;
import dev.singer4j.config.JsonFiles;
import dev.singer4j.protocol.Json;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The streams that a tap offers, and what a user chose from them. It reads the catalogs of both Singer families. */
public record Catalog(List<CatalogEntry> entries) {

    public static Catalog read(Path file) {
        JsonNode streams = JsonFiles.readObject(file, "catalog").path("streams");
        if (!streams.isArray()) {
            throw new ConfigException(
                    "The catalog file " + file + " needs a list under \"streams\"; --discover prints one.");
        }
        return new Catalog(streams.valueStream().map(CatalogEntry::new).toList());
    }

    public Optional<CatalogEntry> find(String id) {
        return entries.stream().filter(entry -> entry.id().equals(id)).findFirst();
    }

    public ObjectNode toJson() {
        ObjectNode json = Json.object();
        entries.stream().map(CatalogEntry::json).forEach(json.putArray("streams")::add);
        return json;
    }
}
