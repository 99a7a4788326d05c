package dev.singer4j.pipeline;

import dev.singer4j.ConfigException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/**
 * Another project's connector, and its settings. They reach it in a private file, never on the command line.
 *
 * @param changesFile where to keep what the connector itself writes to that file, such as a rotated token
 */
public record Command(List<String> words, ObjectNode settings, Optional<Path> changesFile) {
    public Command {
        if (words.isEmpty()) {
            throw new ConfigException("A connector's command must not be empty.");
        }
    }

    /** The name of its executable. */
    public String name() {
        return words.get(0).substring(words.get(0).lastIndexOf('/') + 1);
    }
}
