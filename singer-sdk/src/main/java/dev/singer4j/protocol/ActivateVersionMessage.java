package dev.singer4j.protocol;

/**
 * Retires a stream's rows of any other version.
 *
 * @hidden
 */
public record ActivateVersionMessage(String stream, long version) implements Message.OfStream {}
