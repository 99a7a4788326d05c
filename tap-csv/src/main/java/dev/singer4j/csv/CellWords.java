package dev.singer4j.csv;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The words by which titles, names, units, totals and footers are told from data. */
final class CellWords {
    private static final Set<String> TOTALS = words(
            "total totals subtotal subtotals sum summe zwischensumme gesamt gesamtsumme gesamtergebnis totaal totale "
                    + "totales totalt summa suma razem celkem итого всего 合計 合计 总计 総計 합계");
    private static final Set<String> BESIDE_TOTALS = words(
            "grand sub overall net gross final report page all of for the general général generale geral due incl excl vat tax "
                    + "amount count qty quantity value cost costs sales revenue income expenses hours items records rows");
    private static final Set<String> STATISTICS =
            words("average avg mean median min minimum max maximum count durchschnitt mittelwert moyenne promedio");
    private static final Set<String> CHARGES =
            words("vat tax gst mwst ust tva iva btw discount shipping tip rounding paid balance due");
    private static final Set<String> TITLES = words(
            "report reports export exported extract statement summary overview list "
                    + "generated printed created confidential daily weekly monthly quarterly annual bericht rapport informe");
    private static final Set<String> NAMES = words(
            "id no nr number code name title label type kind category status description comment note notes text value "
                    + "date time year month address zip email phone url sku qty quantity count amount cost revenue column");
    /** As in "John Street" and "Product Team", these end names of people and things too. */
    private static final Set<String> COMMON_NAMES =
            words("key first last group state day region city country street customer user owner company department "
                    + "team product item price unit units field");

    private static final Set<String> PLACEHOLDERS = words(
            "na n/a n.a. n.a nan null nil none \\n unknown missing absent pending "
                    + "tbd tba empty blank error undefined x no nd n.d. free many open sick exempt withdrawn cancelled dnf");
    private static final Pattern NO_UNIT = Pattern.compile(
            "[(\\[]?([-–—]*|units?|einheit|none|n/a|text|string|name|id|[dmyh]+([-/.: ][dmyhs]+)+)[)\\]]?:?");
    private static final Pattern UNIT = Pattern.compile(
            "[(\\[].*[)\\]]|units?|[dmyh]+([-/.: ][dmyhs]+)+|(in |k|m)?(\\p{Sc}|%|eur|usd|gbp|chf|jpy)|°.?|deg\\w*|"
                    + "([kmcµμnghd]?(m|g|s|l|w|wh|v|a|hz|pa|j|b|bar)|t|h|k|c|f|min|sec|secs|seconds|minutes|hrs?|hours|days|years|"
                    + "lbs?|oz|ft|in|mi|mph|rpm|ppm|psi|db|pcs|pieces|percent|\\p{Sc}|eur|usd|gbp)[23²³]?(/\\w+[²³]?)?");
    private static final Pattern FOOTER = Pattern.compile(
            "(?is)(©|copyright(?= *(\\(c\\)|©|\\d))|[-=*#]{3}|(source|note)s?:|end of (report|file|data|list|export|statement)\\W*$"
                    + "|(report )?(generated|exported|printed)(?=:| (by|on|at|from|with|today)\\b| \\d+[-/.:])"
                    + "|\\(?\\d+ (rows?|records?)\\b(\\(s\\))?( (affected|selected|returned|exported|found))?\\W*$).*");
    private static final Pattern REMARK = Pattern.compile("(?is)([#*]+(?!\\d)|confidential|copyright).*");
    private static final Pattern ASIDE = Pattern.compile("\\([^)]*\\)");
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

    /** The words of a cell that is short enough to be a label. */
    private static List<String> wordsOf(String cell) {
        List<String> words = new ArrayList<>();
        String text = cell.length() > MAX_LABEL_CHARS ? "" : plain(cell);
        for (int start = 0, end = 0; start < text.length(); start = ++end) {
            while (end < text.length() && Character.isLetter(text.charAt(end))) {
                end++;
            }
            if (end > start) {
                words.add(text.substring(start, end));
            }
        }
        return words;
    }

    private static boolean endsWith(String cell, Set<String> known) {
        List<String> words = wordsOf(cell);
        return !words.isEmpty() && known.contains(words.get(words.size() - 1));
    }

    private static boolean startsOrEndsWith(String cell, Set<String> known) {
        List<String> words = wordsOf(cell);
        return !words.isEmpty() && (known.contains(words.get(0)) || known.contains(words.get(words.size() - 1)));
    }

    /** Whether it has one of the labels and otherwise only such qualifiers, apart from numbers and a remark in brackets. */
    private static boolean consistsOf(String cell, Set<String> labels, Set<String> qualifiers) {
        List<String> words = wordsOf(withoutAside(cell));
        return words.stream().anyMatch(labels::contains)
                && words.stream().allMatch(word -> labels.contains(word) || qualifiers.contains(word));
    }

    private static String withoutAside(String cell) {
        return cell.length() <= MAX_LABEL_CHARS && cell.indexOf('(') > 0
                ? ASIDE.matcher(cell).replaceAll("")
                : cell;
    }

    /** As in "North total", but also in "Dim Sum". */
    static boolean mentionsTotal(String cell) {
        return startsOrEndsWith(withoutAside(cell), TOTALS);
    }

    /** As in "Total:" and "Grand Total (2 records)". */
    static boolean isTotal(String cell) {
        return consistsOf(cell, TOTALS, BESIDE_TOTALS);
    }

    static boolean isStatistic(String cell) {
        return consistsOf(cell, STATISTICS, BESIDE_TOTALS);
    }

    /** What an invoice has between its subtotal and its total. */
    static boolean isCharge(String cell) {
        return consistsOf(cell, CHARGES, BESIDE_TOTALS);
    }

    /** The words by which a cell was known for a label or a footer, with dots for whatever else it has. */
    static String labelOf(String cell) {
        String text = cell.strip();
        Matcher footer = FOOTER.matcher(text);
        String label = footer.matches()
                ? footer.group(1)
                : Arrays.stream(text.split("\\P{L}+"))
                        .filter(word -> isTotal(word) || isStatistic(word) || isCharge(word))
                        .findFirst()
                        .orElse("");
        return label.equals(text) ? label : (label + " ...").strip();
    }

    /** As in "Sales report" and "March 2026". */
    static boolean isTitle(String cell) {
        return startsOrEndsWith(cell, TITLES) || hasYear(cell);
    }

    /** As in "Sales report", which unlike "Report" or "Daily change" is seldom the name of a column. */
    static boolean isTitlePhrase(String cell) {
        return isPhrase(cell) && (endsWith(cell, TITLES) || hasYear(cell));
    }

    static boolean hasYear(String cell) {
        return cell.length() <= MAX_LABEL_CHARS && PERIOD.matcher(cell.strip()).matches();
    }

    static boolean isPhrase(String cell) {
        return cell.strip().contains(" ");
    }

    /** Whether columns are often called so. */
    static boolean mayBeColumnName(String cell) {
        return startsOrEndsWith(cell, NAMES) || startsOrEndsWith(cell, COMMON_NAMES);
    }

    /** Whether data is seldom called so, too. */
    static boolean isColumnName(String cell) {
        return endsWith(cell, NAMES) || (mayBeColumnName(cell) && (!isPhrase(cell) || !isCapitalized(cell)));
    }

    static boolean isCapitalized(String cell) {
        return !cell.isBlank() && Character.isUpperCase(cell.strip().charAt(0));
    }

    /** Whether it stands for a missing value. */
    static boolean isPlaceholder(String cell) {
        String text = plain(cell).replaceAll("^[(\\[](.+)[)\\]]$", "$1");
        return PLACEHOLDERS.contains(text) || text.matches("[-–—?.*/]+|#.*|not \\p{L}+");
    }

    /** What a total has in a column that it does not add up. */
    static boolean isFiller(String cell) {
        return plain(cell).matches("[-–—*]*|all");
    }

    static boolean isRule(String cell) {
        return cell.strip().matches("-+|=+");
    }

    static boolean isUnit(String cell) {
        return cell.length() <= MAX_LABEL_CHARS
                && !cell.matches("\\s*\\([\\d.,]+\\)\\s*")
                && !isPlaceholder(cell)
                && UNIT.matcher(plain(cell)).matches();
    }

    /** What a row of units has for a column without one. */
    static boolean isNoUnit(String cell) {
        return cell.length() <= MAX_LABEL_CHARS && NO_UNIT.matcher(plain(cell)).matches();
    }

    /** As in "Printed on 3 May", but not in "Printed T-shirt". */
    static boolean isFooter(String cell) {
        return FOOTER.matcher(cell.strip()).matches();
    }

    /** Whether it starts as a comment or a footnote does, and as data may. */
    static boolean isRemark(String cell) {
        return REMARK.matcher(cell.strip()).matches();
    }
}
