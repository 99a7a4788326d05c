package dev.singer4j.protocol;

import com.dynatrace.hash4j.hashing.Hashing;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/**
 * A position that covers every record before it.
 *
 * @param finished the streams that have been read completely
 * @param end whether this is the last message of a good run
 * @param notices those that the tap has raised since its last STATE
 * @param offer what the source has, in the last STATE of a run
 * @hidden
 */
public record StateMessage(
        JsonNode value, List<String> finished, boolean end, List<Notice> notices, Optional<Offer> offer)
        implements Message {
    /**
     * All the streams that a tap has, selected or not.
     *
     * @param tap empty when a runner vouches for another project's tap
     * @param streams hashes of the keys of their bookmarks, since a target need not learn of what is not selected
     * @hidden
     */
    public record Offer(Optional<String> tap, List<String> streams) {
        public static Offer of(Optional<String> tap, List<String> bookmarkKeys) {
            return new Offer(tap, bookmarkKeys.stream().map(Offer::hash).toList());
        }

        private static String hash(String bookmarkKey) {
            return HexFormat.of().toHexDigits(Hashing.komihash5_0().hashCharsToLong(bookmarkKey));
        }

        public boolean has(String bookmarkKey) {
            return streams.contains(hash(bookmarkKey));
        }
    }

    public StateMessage(JsonNode value, List<String> finished, boolean end) {
        this(value, finished, end, List.of(), Optional.empty());
    }
}
