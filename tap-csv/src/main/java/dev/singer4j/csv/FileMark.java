package dev.singer4j.csv;

import dev.singer4j.ConfigException;
import dev.singer4j.protocol.Json;
import java.util.HexFormat;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * How far a file has been read.
 *
 * @param content a hash of the header and of those rows, which holds however the file is saved again
 * @param whole what the file was when its last row was read; empty if it has not been
 */
record FileMark(long rows, long content, Optional<Whole> whole) {
    static final FileMark START = new FileMark(0, 0, Optional.empty());

    /** {@code modified} is in microseconds, and {@code changed} is the {@link Stamp#version}. */
    record Whole(long size, long checksum, long modified, long changed, long inode) {
        static Whole of(DataFile file, long checksum) {
            Stamp stamp = file.stamp();
            return new Whole(stamp.size(), checksum, stamp.modifiedMicros(), stamp.version(), stamp.inode());
        }

        boolean isUntouched(DataFile file) {
            Stamp stamp = file.stamp();
            return size == stamp.size()
                    && modified == stamp.modifiedMicros()
                    && changed == stamp.version()
                    && changed != 0;
        }
    }

    static FileMark fromJson(JsonNode json) {
        if (!json.path("rows").isIntegralNumber()
                || !json.path("content").stringValue("").matches("\\p{XDigit}{16}")) {
            throw new ConfigException("A file's entry in the state is damaged; use the state that the target printed.");
        }
        Whole whole = new Whole(
                json.path("size").asLong(0),
                json.path("checksum").asLong(0),
                json.path("modified").asLong(0),
                json.path("changed").asLong(0),
                json.path("inode").asLong(0));
        return new FileMark(
                json.get("rows").longValue(),
                HexFormat.fromHexDigitsToLong(json.get("content").stringValue()),
                Optional.of(whole).filter(known -> json.has("size")));
    }

    ObjectNode toJson() {
        ObjectNode json =
                Json.object().put("rows", rows).put("content", HexFormat.of().toHexDigits(content));
        whole.ifPresent(file -> json.put("size", file.size())
                .put("checksum", file.checksum())
                .put("modified", file.modified())
                .put("changed", file.changed())
                .put("inode", file.inode()));
        return json;
    }
}
