package dev.singer4j.csv;

import java.time.DayOfWeek;
import java.time.Instant;
import java.time.Month;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The order in which files are read. It matters because, of two rows with one key, the later wins. */
final class FileOrder {
    private static final Pattern DIGITS = Pattern.compile("\\d{1,18}");
    private static final Pattern WORD = Pattern.compile("[a-z]{3,}");
    private static final Pattern YEAR_LAST =
            Pattern.compile("(?<!\\d)(\\d\\d?)[._ -]?(\\d\\d?)[._ -]?(20\\d\\d)(?!\\d)");
    private static final Pattern RANDOM_ID = Pattern.compile("(?=\\d*[a-f])(?=[a-f]*\\d)[\\da-f]{8,}");

    private static final List<String> CALENDAR = Stream.<Enum<?>>concat(
                    Stream.of(Month.values()), Stream.of(DayOfWeek.values()))
            .map(unit -> unit.name().toLowerCase(Locale.ROOT))
            .toList();

    /** More digits are a date, and fewer count the rotations. */
    private static final int MAX_ROTATION_DIGITS = 3;

    private record Place(String key, int rank, Instant modified, String name, DataFile file) {}

    private FileOrder() {}

    /** By name, but a log's rotated files come before it, the oldest first. */
    static List<DataFile> sort(List<DataFile> files) {
        Set<String> names = files.stream()
                .map(file -> file.fileName().isRotated() ? "" : file.fileName().livePath())
                .collect(Collectors.toSet());
        return files.stream()
                .map(file -> place(file, names))
                .sorted(Comparator.comparing(Place::key)
                        .thenComparingInt(Place::rank)
                        .thenComparing(Place::modified)
                        .thenComparing(Place::name))
                .map(Place::file)
                .toList();
    }

    private static Place place(DataFile file, Set<String> names) {
        FileName name = file.fileName();
        // Without a file of the plain name, part.1.csv is the first of several parts.
        boolean rotated = name.isRotated()
                && (names.contains(name.livePath())
                        || !file.name()
                                .contains("." + name.rotation()
                                        + name.live().substring(name.live().lastIndexOf('.'))));
        if (!rotated) {
            return new Place(name.isRotated() ? padded(file.name()) : key(name), 2, Instant.EPOCH, file.name(), file);
        }
        // Some tools count up and others down, and compressing may set the time, but it is done to the oldest.
        return name.rotation().length() > MAX_ROTATION_DIGITS
                ? new Place(key(name), 0, Instant.EPOCH, padded(file.name()), file)
                : new Place(key(name), name.gzipped() ? 0 : 1, file.stamp().modified(), padded(file.name()), file);
    }

    /** A file keeps its place when it is compressed, rotated or put away. */
    static String key(FileName name) {
        return padded(name.home() + name.live());
    }

    /** So that part2 comes before part10. */
    private static String padded(String name) {
        return DIGITS.matcher(name)
                .replaceAll(digits -> "0".repeat(18 - digits.group().length()) + digits.group());
    }

    /** Whether a file that sorts before another may be meant to follow it, as apr.csv follows mar.csv. */
    static boolean mayFollow(DataFile first, DataFile second) {
        String one = first.name().toLowerCase(Locale.ROOT);
        String other = second.name().toLowerCase(Locale.ROOT);
        String blanked = RANDOM_ID.matcher(one.replace("-", "")).replaceAll("*");
        if (blanked.contains("*")
                && blanked.equals(RANDOM_ID.matcher(other.replace("-", "")).replaceAll("*"))) {
            return true;
        }
        return Stream.of("$3-$2-$1", "$3-$1-$2").anyMatch(date -> {
            String byCalendar = byCalendar(one, date);
            return !byCalendar.equals(padded(one)) && byCalendar.compareTo(byCalendar(other, date)) > 0;
        });
    }

    private static String byCalendar(String name, String date) {
        return padded(WORD.matcher(YEAR_LAST.matcher(name).replaceAll(date))
                .replaceAll(word -> IntStream.range(0, CALENDAR.size())
                        .filter(index -> CALENDAR.get(index).startsWith(word.group()))
                        .mapToObj(String::valueOf)
                        .findFirst()
                        .orElse(word.group())));
    }
}
