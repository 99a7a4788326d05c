package dev.singer4j.tapsql;

import dev.singer4j.SingerException;
import dev.singer4j.tap.Slice;
import dev.singer4j.tap.StreamDefinition;
import dev.singer4j.tap.TapStream;
import java.util.stream.Stream;

/** A stream that cannot be described, such as a broken view. It fails only when it is read, so that the others go on. */
final class UnreadableStream extends TapStream {
    private final SingerException cause;

    /** Any shard may have had rows of it, so each one fails. */
    UnreadableStream(String name, SingerException cause) {
        super(StreamDefinition.named(name).shardsItself());
        this.cause = cause;
    }

    @Override
    protected Stream<?> records(Slice slice) {
        throw cause;
    }
}
