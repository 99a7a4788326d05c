package dev.singer4j.csv;

import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** The words by which titles, names, units, totals and footers are told from data. */
final class CellWords {
    private static final Set<String> TOTALS =
            words("total totals subtotal sum summe gesamt gesamtsumme gesamtergebnis totaal totale totales "
                    + "totalt summa suma razem celkem итого всего 合計 合计 总计 総計 합계");
    private static final Set<String> TITLES = words(
            "report reports export exported extract statement summary overview list "
                    + "generated printed created confidential daily weekly monthly quarterly annual bericht rapport informe");
    private static final Set<String> NAMES =
            words("id key no nr number code name first last title label type kind category group "
                    + "status state description comment note notes text value date day time year month region city country address street "
                    + "zip email phone url customer user owner company department team product item sku qty quantity count amount price "
                    + "cost unit units revenue column field");
    private static final Set<String> PLACEHOLDERS =
            words("na n/a n.a. n.a nan null nil none \\n unknown missing absent pending "
                    + "tbd tba empty blank error undefined x no nd n.d. free many open");
    private static final Pattern UNIT = Pattern.compile(
            "[(\\[].*[)\\]]|units?|[dmyh]+([-/.: ][dmyhs]+)+|(in |k|m)?(\\p{Sc}|%|eur|usd|gbp|chf|jpy)|°.?|deg\\w*|"
                    + "([kmcµμnghd]?(m|g|s|l|w|wh|v|a|hz|pa|j|b|bar)|t|h|k|c|f|min|sec|secs|seconds|minutes|hrs?|hours|days|years|"
                    + "lbs?|oz|ft|in|mi|mph|rpm|ppm|psi|db|pcs|pieces|percent|\\p{Sc}|eur|usd|gbp)[23²³]?(/\\w+[²³]?)?");
    private static final Pattern FOOTER = Pattern.compile(
            "[#*©].*|-{3,}.*|(generated|exported|printed|copyright|confidential|end of|source:|note:).*|\\(?\\d+ (rows?|records?)\\b.*",
            Pattern.DOTALL);
    private static final Pattern PERIOD = Pattern.compile(".*\\D(19|20)\\d\\d\\b.*|(19|20)\\d\\d\\W.*");

    /** A label is a few words. */
    private static final int MAX_LABEL_CHARS = 60;

    private CellWords() {}

    private static Set<String> words(String text) {
        return Set.of(text.split(" "));
    }

    private static String plain(String cell) {
        return cell.strip().toLowerCase(Locale.ROOT);
    }

    private static boolean startsOrEndsWith(String cell, Set<String> words) {
        if (cell.length() > MAX_LABEL_CHARS) {
            return false;
        }
        String text = plain(cell);
        int end = 0;
        while (end < text.length() && Character.isLetter(text.charAt(end))) {
            end++;
        }
        int last = text.endsWith(":") ? text.length() - 1 : text.length();
        int start = last;
        while (start > 0 && Character.isLetter(text.charAt(start - 1))) {
            start--;
        }
        return (end > 0 && words.contains(text.substring(0, end)))
                || (start < last && words.contains(text.substring(start, last)));
    }

    static boolean isTotal(String cell) {
        return startsOrEndsWith(cell, TOTALS);
    }

    /** As in "Sales report" and "March 2026". */
    static boolean isTitle(String cell) {
        return startsOrEndsWith(cell, TITLES)
                || (cell.length() <= MAX_LABEL_CHARS
                        && PERIOD.matcher(cell.strip()).matches());
    }

    /** Whether columns are often called so. */
    static boolean isColumnName(String cell) {
        return startsOrEndsWith(cell, NAMES);
    }

    /** Whether it stands for a missing value. */
    static boolean isPlaceholder(String cell) {
        String text = plain(cell);
        return PLACEHOLDERS.contains(text) || text.matches("[-–—?.*/]+|#.*");
    }

    static boolean isUnit(String cell) {
        return cell.length() <= MAX_LABEL_CHARS
                && !cell.matches("\\s*\\([\\d.,]+\\)\\s*")
                && !isPlaceholder(cell)
                && UNIT.matcher(plain(cell)).matches();
    }

    static boolean isFooter(String cell) {
        return FOOTER.matcher(plain(cell)).matches();
    }
}
