package dev.singer4j.schema;

import java.text.Normalizer;
import java.util.regex.Pattern;

/**
 * The one spelling rule for fields, tables and columns.
 *
 * @hidden
 */
public final class Names {
    private Names() {}

    /**
     * Lower case, with an underscore between words and for each run of punctuation. Letters and digits of every script
     * are kept, and so are the name's own underscores. The result may be empty.
     */
    public static String snakeCase(String name) {
        int[] points =
                Normalizer.normalize(name, Normalizer.Form.NFC).codePoints().toArray();
        StringBuilder snake = new StringBuilder();
        boolean gap = false;
        for (int i = 0; i < points.length; i++) {
            int point = points[i];
            if (point != '_' && !Character.isLetterOrDigit(point) && !isMark(point)) {
                gap = true;
                continue;
            }
            boolean separated = snake.isEmpty() || point == '_' || snake.charAt(snake.length() - 1) == '_';
            if (!separated && (gap || startsWord(points, i))) {
                snake.append('_');
            }
            snake.appendCodePoint(Character.toLowerCase(point));
            gap = false;
        }
        return snake.toString();
    }

    /** Whether a name fits a pattern in which {@code *} stands for any text and {@code ?} for one character. */
    public static boolean matches(String glob, String name) {
        return glob.equals(name)
                || name.matches("(?s)"
                        + Pattern.quote(glob).replaceAll("\\*+", "\\\\E.*\\\\Q").replace("?", "\\E.\\Q"));
    }

    private static boolean startsWord(int[] points, int i) {
        boolean endsAcronym = i + 1 < points.length && Character.isLowerCase(points[i + 1]);
        return Character.isUpperCase(points[i]) && (!Character.isUpperCase(points[i - 1]) || endsAcronym);
    }

    private static boolean isMark(int point) {
        int type = Character.getType(point);
        return type == Character.NON_SPACING_MARK || type == Character.COMBINING_SPACING_MARK;
    }
}
