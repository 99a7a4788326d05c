package dev.singer4j.csv;

import dev.singer4j.protocol.Json;
import tools.jackson.databind.JsonNode;

/** How a key column writes its values. While it keeps to one way, no value can have two spellings, so none need be compared. */
final class SpellingHabit {
    private static final int PLAIN = 1;
    private static final int PLAIN_WITH_CLOCK = 2;
    private static final int DAY_FIRST = 1 << 30;

    /** A hash of the form of every value, or 0 before the first. For booleans it is that of true. */
    private int form;

    private int formOfFalse;

    /** A bit for each part of a date or time that has been written as 03, and for each that has been written as 3. */
    private int padded;

    private int bare;
    private boolean hasSeveralForms;

    static SpellingHabit fromJson(JsonNode json) {
        SpellingHabit habit = new SpellingHabit();
        habit.form = json.path(0).asInt(0);
        habit.formOfFalse = json.path(1).asInt(0);
        habit.padded = json.path(2).asInt(0);
        habit.bare = json.path(3).asInt(0);
        habit.hasSeveralForms = json.path(4).asBoolean(false);
        return habit;
    }

    JsonNode toJson() {
        return Json.array().add(form).add(formOfFalse).add(padded).add(bare).add(hasSeveralForms);
    }

    boolean isKnown() {
        return form != 0 || formOfFalse != 0;
    }

    boolean isMixed() {
        return hasSeveralForms || (padded & bare) != 0;
    }

    /** {@code text} is the cell without its outer spaces. Only those count, so that aligned numbers have one form. */
    void addNumber(String cell, String text) {
        int before = cell.length() == text.length() ? 0 : cell.indexOf(text);
        int after = cell.length() - text.length() - before;
        addForm(before + after == 0 ? PLAIN : 31 * cell.length() + (before == 0 ? 0 : 1 + after));
    }

    void addBoolean(String cell, boolean value) {
        if (value) {
            addForm(cell.hashCode());
        } else {
            hasSeveralForms |= formOfFalse != 0 && formOfFalse != cell.hashCode();
            formOfFalse = cell.hashCode();
        }
    }

    /** {@code conventions} are those that the dates so far fit. */
    void addMoment(String cell, int conventions) {
        if (Moment.isStandard(cell)) {
            addForm(cell.length() > 10 ? PLAIN_WITH_CLOCK : PLAIN);
            return;
        }
        padded |= (conventions & Evidence.SECOND) == 0 ? DAY_FIRST : 0;
        bare |= (conventions & Evidence.FIRST) == 0 ? DAY_FIRST : 0;
        int hash = 7;
        int part = 1;
        boolean inClock = false;
        for (int start = 0, end = 1; start < cell.length(); start = end++) {
            char first = cell.charAt(start);
            if (Character.isDigit(first)) {
                while (end < cell.length() && Character.isDigit(cell.charAt(end))) {
                    end++;
                }
                boolean isFraction = inClock && ".,".indexOf(cell.charAt(start - 1)) >= 0;
                padded |= end - start == 2 && first == '0' ? part : 0;
                bare |= end - start == 1 ? part : 0;
                part <<= 1;
                hash = 31 * hash + (isFraction ? end - start : Math.max(2, end - start));
            } else {
                inClock |= first == ':';
                hash = 31 * hash + (Character.isUpperCase(first) ? 'A' : Character.isLetter(first) ? 'a' : first);
            }
        }
        addForm(hash);
    }

    private void addForm(int next) {
        hasSeveralForms |= form != 0 && form != next;
        form = next;
    }
}
