package dev.singer4j.tap;

import dev.singer4j.cli.Arguments;
import dev.singer4j.schema.ContentHash;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** One of several processes that share a tap's work. {@code index} counts from 0. */
public record Shard(int index, int count) {
    /** All the work. */
    public static final Shard WHOLE = new Shard(0, 1);

    /**
     * Reads {@code I/N}.
     *
     * @hidden
     */
    public static Shard parse(String text) {
        Matcher parts = Pattern.compile("(\\d{1,4})/(\\d{1,4})").matcher(text.strip());
        if (!parts.matches() || Integer.parseInt(parts.group(1)) >= Integer.parseInt(parts.group(2))) {
            throw new Arguments.UsageException("--shard must be I/N, where I runs from 0 to N - 1");
        }
        return new Shard(Integer.parseInt(parts.group(1)), Integer.parseInt(parts.group(2)));
    }

    /** Whether this process does all the work. */
    public boolean isWhole() {
        return count == 1;
    }

    /** Whether a piece of a stream, such as a partition or a file's name, is this shard's. That never changes. */
    public boolean owns(String stream, JsonNode piece) {
        return Math.floorMod(ContentHash.combine(ContentHash.of(stream), ContentHash.of(piece)), count) == index;
    }

    @Override
    public String toString() {
        return index + "/" + count;
    }
}
