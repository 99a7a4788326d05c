package dev.singer4j.cli;

import java.util.List;

/**
 * A command-line flag.
 *
 * @param names its spellings, the main one first
 * @param label what its value is called, or empty if it takes none. In brackets, the value is optional.
 * @hidden
 */
public record Flag(List<String> names, String label, String description) {
    public Flag(String name, String label, String description) {
        this(List.of(name), label, description);
    }
}
