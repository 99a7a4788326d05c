package dev.singer4j.simulation.model;

import java.util.List;
import java.util.regex.Pattern;

/**
 * A reason for which a run may fail. It need not: a run that succeeds with the right table is always right.
 *
 * @param streams those that it may keep from loading
 * @param naming a pattern that finds the cause in an error
 */
public record Cause(List<Stream> streams, String naming) {
    public boolean isNamedIn(String error) {
        return Pattern.compile(naming, Pattern.CASE_INSENSITIVE).matcher(error).find();
    }

    @Override
    public String toString() {
        return "/" + naming + "/ in " + streams.stream().map(Stream::name).toList();
    }
}
