package dev.singer4j.simulation.model;

import java.util.Locale;

/**
 * A stream, and what its user has asked for.
 *
 * @param keyed whether the product knows of a key
 * @param incremental whether a run reads only what is new, and so cannot see a delete
 */
public record Stream(String name, boolean keyed, boolean incremental, Method method) {
    /** A load method. */
    public enum Method {
        MERGE,
        APPEND,
        REPLACE,
        SCD2;

        public String word() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** Draws a method that suits the stream. Appending a snapshot would add the whole table in each run. */
    public static Stream draw(Dice dice, String name, boolean keyed, boolean incremental) {
        if (!keyed) {
            return new Stream(name, false, incremental, incremental ? Method.APPEND : Method.REPLACE);
        }
        Method other = incremental ? Method.APPEND : Method.REPLACE;
        return new Stream(name, true, incremental, dice.oneOf(Method.MERGE, Method.MERGE, Method.SCD2, other));
    }

    public boolean seesDeletes() {
        return !incremental || method == Method.REPLACE;
    }

    /** Whether the product takes this method when it is told of none. */
    public boolean hasDefaultMethod() {
        return keyed ? method == Method.MERGE : method == Method.APPEND || !incremental;
    }

    @Override
    public String toString() {
        return name + " (" + (keyed ? "keyed" : "keyless") + ", " + (incremental ? "cursor" : "snapshot") + ", "
                + method.word() + ")";
    }
}
