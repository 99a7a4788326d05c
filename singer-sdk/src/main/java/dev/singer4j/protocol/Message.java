package dev.singer4j.protocol;

/**
 * One line of a Singer stream.
 *
 * @hidden
 */
public sealed interface Message permits Message.OfStream, StateMessage {
    /**
     * Any message but a STATE.
     *
     * @hidden
     */
    sealed interface OfStream extends Message
            permits SchemaMessage, RecordMessage, ActivateVersionMessage, BatchMessage {
        String stream();
    }
    /** The top-level key that carries singer4j's markers. Other targets ignore it. */
    String MARKER_KEY = "x-singer4j";
}
