package dev.singer4j.csv;

import dev.singer4j.ConfigException;
import dev.singer4j.protocol.Json;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * How far a file has been read.
 *
 * @param content a hash of the header and of those rows, which holds however the file is saved again
 * @param seen what the file was then. Older states lack it for a file that was not read to its end.
 * @param copy whether its rows were sent from another file, of which it is a copy
 */
record FileMark(long rows, long content, Optional<Seen> seen, Rest rest, boolean copy, RowHashes hashes) {
    static final FileMark START = before(0);

    /** What came after those rows. */
    enum Rest {
        NOTHING,
        /** A total or a footer. */
        LEFT_OUT,
        /** A line that may still be being written. */
        WAITING,
        /** Rows that the run had not come to. */
        UNREAD
    }

    /** {@code modified} is in microseconds, and {@code changed} is the {@link Stamp#version}. */
    record Seen(long size, long checksum, long modified, long changed, long inode) {
        static Seen of(DataFile file, long checksum) {
            Stamp stamp = file.stamp();
            return new Seen(stamp.size(), checksum, stamp.modifiedMicros(), stamp.version(), stamp.inode());
        }

        boolean isUntouched(DataFile file) {
            Stamp stamp = file.stamp();
            return size == stamp.size()
                    && modified == stamp.modifiedMicros()
                    && changed == stamp.version()
                    && changed != 0;
        }

        boolean hasBytesOf(Seen other) {
            return size == other.size && checksum == other.checksum;
        }

        boolean hasInodeOf(DataFile file) {
            return inode != 0 && inode == file.stamp().inode();
        }
    }

    /** The mark before a file's first row, given the hash of its header. */
    static FileMark before(long header) {
        return new FileMark(0, header, Optional.empty(), Rest.UNREAD, false, RowHashes.NONE);
    }

    static FileMark fromJson(JsonNode json) {
        if (!json.path("rows").isIntegralNumber()
                || !json.path("content").stringValue("").matches("\\p{XDigit}{16}")) {
            throw damaged();
        }
        JsonNode file = json.has("seen") ? json.get("seen") : json;
        Seen seen = new Seen(
                file.path("size").asLong(0),
                file.path("checksum").asLong(0),
                file.path("modified").asLong(0),
                file.path("changed").asLong(0),
                file.path("inode").asLong(0));
        try {
            return new FileMark(
                    json.get("rows").longValue(),
                    HexFormat.fromHexDigitsToLong(json.get("content").stringValue()),
                    Optional.of(seen).filter(known -> file.has("size")),
                    json.has("rest")
                            ? Rest.valueOf(json.path("rest").stringValue("").toUpperCase(Locale.ROOT))
                            : json.has("size") ? Rest.NOTHING : Rest.UNREAD,
                    json.path("copy").booleanValue(false),
                    RowHashes.parse(json.path("hashes").stringValue("")));
        } catch (IllegalArgumentException e) {
            throw damaged();
        }
    }

    private static ConfigException damaged() {
        return new ConfigException("A file's entry in the state is damaged; use the state that the target printed.");
    }

    ObjectNode toJson() {
        ObjectNode json =
                Json.object().put("rows", rows).put("content", HexFormat.of().toHexDigits(content));
        // To an older release, a size beside the rows says that all of the file has been read.
        seen.ifPresent(file -> (rest == Rest.NOTHING
                        ? json
                        : json.put("rest", rest.name().toLowerCase(Locale.ROOT)).putObject("seen"))
                .put("size", file.size())
                .put("checksum", file.checksum())
                .put("modified", file.modified())
                .put("changed", file.changed())
                .put("inode", file.inode()));
        if (copy) {
            json.put("copy", true);
        }
        return hashes.size() > 0 ? json.put("hashes", hashes.text()) : json;
    }

    /** Whether there is nothing more to send unless the file changes. */
    boolean isFinished() {
        return rest == Rest.NOTHING || rest == Rest.LEFT_OUT;
    }

    FileMark with(Seen now, Rest after) {
        return new FileMark(rows, content, Optional.of(now), after, copy, hashes);
    }

    FileMark asCopy(boolean isCopy) {
        return new FileMark(rows, content, seen, rest, isCopy, hashes);
    }

    FileMark withoutHashes() {
        return new FileMark(rows, content, seen, rest, copy, RowHashes.NONE);
    }
}
