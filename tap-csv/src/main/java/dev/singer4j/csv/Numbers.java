package dev.singer4j.csv;

import java.math.BigDecimal;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.BigIntegerNode;
import tools.jackson.databind.node.DecimalNode;
import tools.jackson.databind.node.LongNode;

/** Reads numbers as people write them, with a decimal point or a decimal comma. */
final class Numbers {
    static final int VALID = 1;
    static final int FRACTION = 2;

    /** Grouped by points or spaces, as phone numbers and IP addresses are too. */
    static final int LOOSELY_GROUPED = 4;

    /** Has a leading zero or plus, or more digits than a count or an amount has. */
    static final int CODE_LIKE = 8;

    private static final int MAX_INTEGER_DIGITS = 15;
    private static final int MAX_LENGTH = 100;
    private static final String OTHER_GROUP_MARKS = " \u00A0\u202F'\u2019";

    private Numbers() {}

    /** The flags that hold for a text, or 0 if it is not a number with this decimal separator. */
    static int shape(String text, char separator) {
        int length = text.length();
        char first = text.charAt(0);
        int start = first == '-' || first == '+' || first == '\u2212' ? 1 : 0;
        int end = digitsEnd(text, start);
        int flags = VALID | (first == '+' || (end - start > 1 && text.charAt(start) == '0') ? CODE_LIKE : 0);
        int digits = end - start;
        if (end == length) {
            return digits == 0 || length > MAX_LENGTH ? 0 : digits > MAX_INTEGER_DIGITS ? flags | CODE_LIKE : flags;
        }
        char mark = text.charAt(end);
        if (mark == (separator == '.' ? ',' : '.') || OTHER_GROUP_MARKS.indexOf(mark) >= 0) {
            end = digits == 0 || digits > 3 || text.charAt(start) == '0' ? -1 : groupsEnd(text, end, mark);
            flags |= mark == '.' || mark == ' ' ? LOOSELY_GROUPED : 0;
        }
        if (end >= 0 && end < length && text.charAt(end) == separator) {
            int fractionEnd = digitsEnd(text, end + 1);
            digits += fractionEnd - end - 1;
            end = fractionEnd > end + 1 ? fractionEnd : -1;
            flags |= FRACTION;
        }
        if (end >= 0 && end < length && isExponent(text, end, (flags & FRACTION) != 0)) {
            end = length;
            flags |= FRACTION;
        }
        return end == length && digits > 0 && length <= MAX_LENGTH ? flags : 0;
    }

    /** Whether it is digits after at most a minus, the only spelling that no other number shares. */
    static boolean isPlainInteger(String text) {
        return digitsEnd(text, text.charAt(0) == '-' ? 1 : 0) == text.length() && !text.equals("-0");
    }

    /** Groups of three, or of two before the last as in India. Returns -1 for any others. */
    private static int groupsEnd(String text, int start, char mark) {
        int end = start;
        int size = 0;
        while (end < text.length() && text.charAt(end) == mark) {
            int previous = size;
            size = digitsEnd(text, end + 1) - end - 1;
            if (size != 3 && !(size == 2 && mark == ',' && previous != 3 && start <= 3)) {
                return -1;
            }
            end += size + 1;
        }
        return size == 3 ? end : -1;
    }

    /** 12E3 is more often a code than a number, so an exponent needs a fraction before it or a sign. */
    private static boolean isExponent(String text, int start, boolean afterFraction) {
        if ((text.charAt(start) != 'e' && text.charAt(start) != 'E') || start + 1 == text.length()) {
            return false;
        }
        boolean signed = text.charAt(start + 1) == '-' || text.charAt(start + 1) == '+';
        int digits = text.length() - start - (signed ? 2 : 1);
        return (signed || afterFraction)
                && digits >= 1
                && digits <= 3
                && digitsEnd(text, text.length() - digits) == text.length();
    }

    private static int digitsEnd(String text, int start) {
        int end = start;
        while (end < text.length() && text.charAt(end) >= '0' && text.charAt(end) <= '9') {
            end++;
        }
        return end;
    }

    /** The exact value of a text with this {@link #shape}. */
    static JsonNode value(String text, char separator, int shape) {
        long unscaled = 0;
        int scale = -1;
        boolean negative = text.charAt(0) == '-' || text.charAt(0) == '\u2212';
        for (int i = 0; i < text.length(); i++) {
            char next = text.charAt(i);
            if (next >= '0' && next <= '9') {
                unscaled = unscaled * 10 + (next - '0');
                scale += scale < 0 ? 0 : 1;
            } else if (next == separator) {
                scale = 0;
            } else if (next == 'e' || next == 'E') {
                return large(text, separator, shape);
            }
        }
        if (text.length() > 18) {
            return large(text, separator, shape);
        }
        long signed = negative ? -unscaled : unscaled;
        return scale < 0 ? LongNode.valueOf(signed) : DecimalNode.valueOf(BigDecimal.valueOf(signed, scale));
    }

    private static JsonNode large(String text, char separator, int shape) {
        BigDecimal number = new BigDecimal(text.replace('\u2212', '-')
                .replace(separator, '#')
                .replaceAll("[^-+eE#\\d]", "")
                .replace('#', '.'));
        return (shape & FRACTION) == 0 ? BigIntegerNode.valueOf(number.toBigInteger()) : DecimalNode.valueOf(number);
    }
}
