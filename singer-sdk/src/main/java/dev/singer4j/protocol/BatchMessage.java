package dev.singer4j.protocol;

import java.util.List;
import java.util.OptionalLong;

/**
 * Points to files of records.
 *
 * @hidden
 */
public record BatchMessage(
        String stream, String format, String compression, List<String> manifest, OptionalLong version, long line)
        implements Message.OfStream {}
