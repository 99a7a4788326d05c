package dev.singer4j.simulation.model;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Collection;
import java.util.List;
import java.util.SplittableRandom;

/** All of a history's chance. No draw may depend on how a run went, or a seed would not bring its events again. */
public final class Dice {
    private static final List<String> TEXTS = List.of(
            "Ada", "O'Brien", "Größe", "東京", "Lee, Kim", "a;b", "the \"best\"", "two\nlines", "Total Fitness", "n/a 7");

    private final SplittableRandom random;

    public Dice(long seed) {
        random = new SplittableRandom(seed);
    }

    /** Both ends count. */
    public int between(int lowest, int highest) {
        return random.nextInt(lowest, highest + 1);
    }

    public boolean oneIn(int chances) {
        return random.nextInt(chances) == 0;
    }

    public <T> T pick(Collection<T> choices) {
        return List.copyOf(choices).get(random.nextInt(choices.size()));
    }

    @SafeVarargs
    public final <T> T oneOf(T... choices) {
        return choices[random.nextInt(choices.length)];
    }

    public String text() {
        return pick(TEXTS);
    }

    public BigDecimal decimal(int scale) {
        return BigDecimal.valueOf(between(1, 999_999), scale);
    }

    public LocalDate date() {
        return LocalDate.of(2025, 1, 1).plusDays(between(0, 364));
    }
}
