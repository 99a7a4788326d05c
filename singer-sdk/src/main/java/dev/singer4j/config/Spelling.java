package dev.singer4j.config;

import dev.singer4j.schema.Names;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Suggests the name that a user probably meant.
 *
 * @hidden
 */
public final class Spelling {
    private Spelling() {}

    public static Optional<String> closest(String typed, Collection<String> known) {
        String plain = Names.snakeCase(typed);
        return known.stream()
                .filter(name -> distance(plain, name) <= Math.max(2, name.length() / 3)
                        || (plain.length() > 3 && (name.contains(plain) || plain.contains(name))))
                .min(Comparator.comparingInt(name -> distance(plain, name)));
    }

    /** The end of a sentence that suggests the {@link #closest} name. */
    public static Optional<String> suggestion(String typed, Collection<String> known) {
        return closest(typed, known).map(close -> "did you mean '" + close + "'?");
    }

    /** Whether two names differ only in style, or by two neighbouring letters that are swapped. */
    public static boolean isSlip(String typed, String name) {
        String first = Names.snakeCase(typed).replace("_", "");
        String second = Names.snakeCase(name).replace("_", "");
        return first.equals(second)
                || (distance(first, second) == 2
                        && Arrays.equals(
                                first.chars().sorted().toArray(),
                                second.chars().sorted().toArray()));
    }

    private static int distance(String first, String second) {
        int[] row = IntStream.rangeClosed(0, second.length()).toArray();
        for (int i = 1; i <= first.length(); i++) {
            int diagonal = row[0]++;
            for (int j = 1; j < row.length; j++) {
                int substitution = diagonal + (first.charAt(i - 1) == second.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(substitution, Math.min(row[j], row[j - 1]) + 1);
            }
        }
        return row[second.length()];
    }
}
