package dev.singer4j.state;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The name under which a state is stored: a pipeline's, followed for one of its shards by {@code #I/N}.
 *
 * @param shard {@code I/N}, or empty for a run without shards
 * @hidden
 */
public record StateId(String name, Optional<String> shard) {
    private static final Pattern SHARDED = Pattern.compile("(?s)(.*)#(\\d+/\\d+)");

    public static StateId parse(String text) {
        Matcher parts = SHARDED.matcher(text);
        return parts.matches()
                ? new StateId(parts.group(1), Optional.of(parts.group(2)))
                : new StateId(text, Optional.empty());
    }

    /** The {@code N} of its shard, which without shards is 1. */
    public String shardCount() {
        return shard.map(share -> share.substring(share.indexOf('/') + 1)).orElse("1");
    }

    @Override
    public String toString() {
        return name + shard.map(share -> "#" + share).orElse("");
    }
}
