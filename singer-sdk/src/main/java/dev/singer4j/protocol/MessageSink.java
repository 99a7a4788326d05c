package dev.singer4j.protocol;

/**
 * Where a tap's messages go. Calls come from one thread at a time, and a sent message is not changed afterwards.
 *
 * @hidden
 */
public interface MessageSink {
    void accept(Message message);
}
