package dev.singer4j.protocol;

/**
 * One line of a Singer stream.
 *
 * @hidden
 */
public sealed interface Message
        permits SchemaMessage, RecordMessage, StateMessage, ActivateVersionMessage, BatchMessage {
    /** The top-level key that carries singer4j's markers. Other targets ignore it. */
    String MARKER_KEY = "x-singer4j";
}
