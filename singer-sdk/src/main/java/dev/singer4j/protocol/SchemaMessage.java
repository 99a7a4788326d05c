package dev.singer4j.protocol;

import java.util.List;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/**
 * Announces a stream, or changes its schema.
 *
 * @param marker present when the sender promises an end marker
 */
public record SchemaMessage(
        String stream,
        ObjectNode schema,
        List<String> keyProperties,
        List<String> bookmarkProperties,
        Optional<StreamMarker> marker)
        implements Message.OfStream {}
