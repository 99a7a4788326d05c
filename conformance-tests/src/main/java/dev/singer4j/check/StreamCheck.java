package dev.singer4j.check;

import dev.singer4j.ProtocolException;
import java.io.InputStream;
import java.nio.file.Path;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** Checks a tap's output. */
final class StreamCheck extends Check {
    private final String name;
    private final InputStream in;
    private JsonNode startState = MissingNode.getInstance();

    /** Reads the input to its end, and leaves it open. */
    StreamCheck(String name, InputStream in) {
        super(Rule.OF_STREAMS);
        this.name = name;
        this.in = in;
    }

    /** The state that the tap was resumed from, which tells a look-back from a bookmark that runs ahead. */
    StreamCheck resumedFrom(JsonNode state) {
        startState = state;
        return this;
    }

    @Override
    String inspect(Findings findings) {
        StreamInspector inspector =
                new StreamInspector(findings, "", startState, Path.of(""), new StreamInspector.Observer() {});
        if (inspector.read(in) == 0) {
            throw new ProtocolException("The input is empty, so there is nothing to check; see the tap's log.");
        }
        inspector.end();
        return name;
    }
}
