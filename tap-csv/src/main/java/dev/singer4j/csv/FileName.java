package dev.singer4j.csv;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a file's name in the state says about where the file came from.
 *
 * @param folder ends with a slash, or is empty
 * @param live the name without {@code .gz}, and without what log rotation adds: {@code app.csv} for {@code app.csv.2.gz}
 * @param rotation that number or date, or empty
 * @param sheet the sheet that the settings name, or empty
 */
record FileName(String folder, String live, String rotation, boolean gzipped, String sheet) {
    /** No sheet's name has a colon. */
    static final String SHEET_MARK = "::";

    private static final Pattern AFTER_EXTENSION = Pattern.compile("(.+\\.[A-Za-z]+)[._-](\\d[\\d._:T-]*)");
    private static final Pattern BEFORE_EXTENSION = Pattern.compile("(.*[^\\d.])\\.(\\d{1,3})(\\.[A-Za-z]+)");
    private static final Pattern NUMBER = Pattern.compile("[._ -]\\d[\\d._:T-]*");
    private static final Pattern COPY = Pattern.compile(
            "(?i)^copy of |( ?\\(\\d{1,3}\\)|[ ._-]+\\(?(another |\\d+\\w\\w )?(copy|kopie|copie|copia|backup|bak|orig|old)( ?\\d+)?\\)?)+(?=(\\.[a-z]+)?$)");
    private static final Pattern ARCHIVE =
            Pattern.compile("(?i)(?<=^|/)_?(archived?|archives|processed|done|loaded|imported|old|backups?)/");

    /** How a name follows from an earlier one. */
    enum Relation {
        /** The same, but for its folder or compression. */
        SAME,
        /** As a browser or a file manager names a copy. */
        COPY,
        /** As logrotate names the old file. */
        ROTATED,
        /** With a number or a date added, as a rotated file has, but the next file too. */
        NUMBERED,
        NONE
    }

    static FileName of(String name) {
        int mark = name.lastIndexOf(SHEET_MARK);
        boolean hasSheet = mark > name.lastIndexOf('/');
        String path = hasSheet ? name.substring(0, mark) : name;
        String sheet = hasSheet ? name.substring(mark + SHEET_MARK.length()) : "";
        String folder = path.substring(0, path.lastIndexOf('/') + 1);
        boolean gzipped = path.regionMatches(true, path.length() - 3, ".gz", 0, 3);
        String plain = path.substring(folder.length(), path.length() - (gzipped ? 3 : 0));
        if (!plain.isEmpty() && Character.isDigit(plain.charAt(plain.length() - 1))) {
            Matcher after = AFTER_EXTENSION.matcher(plain);
            if (after.matches()) {
                return new FileName(folder, after.group(1), after.group(2), gzipped, sheet);
            }
        } else if (plain.indexOf('.') != plain.lastIndexOf('.')) {
            Matcher before = BEFORE_EXTENSION.matcher(plain);
            if (before.matches()) {
                return new FileName(folder, before.group(1) + before.group(3), before.group(2), gzipped, sheet);
            }
        }
        return new FileName(folder, plain, "", gzipped, sheet);
    }

    boolean isRotated() {
        return !rotation.isEmpty();
    }

    /** The name of the file that this one was rotated from, or else its own. */
    String livePath() {
        return folder + live;
    }

    /** Its folder without those that files are put away in, such as {@code archive}. */
    String home() {
        return folder.isEmpty() ? folder : ARCHIVE.matcher(folder).replaceAll("");
    }

    /** The same for a file, its copies and its rotations. */
    String family() {
        return home() + original();
    }

    private String original() {
        // Most names have no sign of a copy, and the pattern is slow.
        for (int i = 0; i < live.length(); i++) {
            if (" (_-".indexOf(live.charAt(i)) >= 0 || (live.charAt(i) == '.' && i < live.lastIndexOf('.'))) {
                return COPY.matcher(live).replaceAll("");
            }
        }
        return live;
    }

    /** The name without the number or date at the end of its stem, if it has one. */
    Optional<String> unnumbered() {
        int dot = live.lastIndexOf('.') < 0 ? live.length() : live.lastIndexOf('.');
        Matcher number = NUMBER.matcher(live).region(0, dot);
        while (number.find()) {
            if (number.end() == dot) {
                return Optional.of(live.substring(0, number.start()) + live.substring(dot));
            }
        }
        return Optional.empty();
    }

    /** Whether it is made from another, so that of two with the same rows it is the copy. */
    boolean isDerived() {
        return isRotated() || gzipped || !home().equals(folder) || !original().equals(live);
    }

    /** Two sheets of a workbook are two tables. An entry that names no sheet may read any. */
    boolean mayBeSheetOf(FileName other) {
        return sheet.isEmpty() || other.sheet.isEmpty() || sheet.equals(other.sheet);
    }

    /** Whether the two are in one folder, or one is where files of the other's folder are put away. */
    boolean isAtHomeWith(FileName other) {
        return home().equals(other.home()) || isPutAwayFrom(other) || other.isPutAwayFrom(this);
    }

    /** As {@code archive/2026/oslo/} is from {@code in/oslo/}, and not from {@code in/rome/}. */
    private boolean isPutAwayFrom(FileName other) {
        Matcher archive = ARCHIVE.matcher(folder);
        return archive.find()
                && other.home().startsWith(folder.substring(0, archive.start()))
                && ("/" + other.home())
                        .endsWith(("/" + folder.substring(archive.end())).replaceAll("(?<=/)\\d[^/]*/", ""));
    }

    Relation from(FileName earlier) {
        // Folders that differ only in their digits are days or batches, and each has files of the same names.
        if (!folder.equals(earlier.folder)
                && folder.replaceAll("\\d+", "0").equals(earlier.folder.replaceAll("\\d+", "0"))) {
            return Relation.NONE;
        }
        if (live.equals(earlier.live)) {
            return rotation.equals(earlier.rotation)
                    ? Relation.SAME
                    : earlier.isRotated() ? Relation.NONE : Relation.ROTATED;
        }
        if (original().equals(earlier.original())) {
            return Relation.COPY;
        }
        return unnumbered().equals(Optional.of(earlier.live)) ? Relation.NUMBERED : Relation.NONE;
    }
}
