package dev.singer4j.csv;

import dev.singer4j.schema.Kind;
import dev.singer4j.schema.Temporals;
import java.time.LocalTime;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.BooleanNode;
import tools.jackson.databind.node.StringNode;

/**
 * Turns one file's cells of a column into values.
 *
 * @param conventions under {@link Evidence#BOTH}, a cell is converted only if it has one reading
 * @param chosen whether the user set the type, so that 007 is a number and 1 is true
 */
record CellReader(Kind kind, int conventions, boolean chosen) {

    /** Returns null if the cell, which is not blank, is not of this kind. */
    @Nullable
    JsonNode read(String cell) {
        String text = cell.strip();
        return switch (kind) {
            case BOOLEAN -> readBoolean(text);
            case TIME -> readTime(text);
            case INTEGER, NUMBER, DATE, DATE_TIME, LOCAL_DATE_TIME -> readByConvention(text);
            default -> StringNode.valueOf(cell);
        };
    }

    private @Nullable JsonNode readBoolean(String text) {
        Boolean value =
                (chosen && text.matches("[01]")) ? Boolean.valueOf(text.equals("1")) : Evidence.parseBoolean(text);
        return value == null ? null : BooleanNode.valueOf(value);
    }

    private static @Nullable JsonNode readTime(String text) {
        LocalTime time = Moment.parseTime(text);
        return time == null ? null : StringNode.valueOf(Moment.withSeconds(time));
    }

    private @Nullable JsonNode readByConvention(String text) {
        JsonNode first = (conventions & Evidence.FIRST) == 0 ? null : readAs(text, true);
        JsonNode second = (conventions & Evidence.SECOND) == 0 ? null : readAs(text, false);
        return first == null ? second : second == null || first.equals(second) ? first : null;
    }

    private @Nullable JsonNode readAs(String text, boolean first) {
        if (kind == Kind.INTEGER || kind == Kind.NUMBER) {
            char separator = first ? '.' : ',';
            int shape = Numbers.shape(text, separator);
            int refused = (chosen ? 0 : Numbers.CODE_LIKE)
                    | (kind == Kind.INTEGER && conventions != Evidence.BOTH ? Numbers.FRACTION : 0);
            return shape == 0 || (shape & refused) != 0 ? null : Numbers.value(text, separator, shape);
        }
        if (Moment.isStandard(text)
                && kind
                        == (text.length() == 10
                                ? Kind.DATE
                                : Temporals.hasOffset(text) ? Kind.DATE_TIME : Kind.LOCAL_DATE_TIME)) {
            return StringNode.valueOf(text);
        }
        Moment moment = Moment.parse(text, first);
        String standard = moment == null ? null : moment.text(kind);
        return standard == null ? null : StringNode.valueOf(standard);
    }
}
