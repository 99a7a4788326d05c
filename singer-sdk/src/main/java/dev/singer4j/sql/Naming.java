package dev.singer4j.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.singer4j.schema.ContentHash;
import dev.singer4j.schema.Names;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Chooses the names of tables and columns. Once chosen, a name is stored and never derived again. */
final class Naming {
    static final String BOOKKEEPING = "_singer_";
    static final String SEPARATOR = "__";

    private static final Pattern VARIANT = Pattern.compile(".*__v_("
            + Arrays.stream(ColumnType.Family.values())
                    .map(Enum::name)
                    .collect(joining("|"))
                    .toLowerCase(Locale.ROOT) + ")");
    private static final int HASH_DIGITS = 8;

    private final Capabilities limits;

    Naming(Capabilities limits) {
        this.limits = limits;
    }

    /** The plain name of a path within a row. The empty path is a list's element itself. */
    static String of(List<String> path, String ifEmpty) {
        return path.isEmpty() ? ifEmpty : path.stream().map(Naming::segment).collect(joining(SEPARATOR));
    }

    private static String segment(String name) {
        String snake = Names.snakeCase(name);
        return snake.isEmpty() ? "_" : Character.isDigit(snake.charAt(0)) ? "_" + snake : snake;
    }

    String table(String plain, Predicate<String> taken) {
        boolean reserved = plain.startsWith(BOOKKEEPING) || plain.startsWith(limits.reservedTablePrefix());
        return distinct(reserved ? "_" + plain : plain, "", taken);
    }

    String column(List<String> path, Predicate<String> taken) {
        String plain = of(path, "value");
        // Only the field that is spelled exactly like a metadata column may have that column.
        boolean metadata = path.size() == 1 && Metadata.typeOf(path.get(0)).isPresent();
        return distinct(
                plain,
                "",
                name -> taken.test(name)
                        || Column.SYSTEM_NAMES.contains(name)
                        || limits.reservedColumns().contains(name)
                        || VARIANT.matcher(name).matches()
                        || (!metadata && Metadata.typeOf(name).isPresent()));
    }

    String variant(String base, ColumnType type, Predicate<String> taken) {
        return distinct(base, "__v_" + type.familyName(), taken);
    }

    private String distinct(String head, String tail, Predicate<String> taken) {
        String name = shorten(head, tail);
        for (int n = 2; taken.test(name); n++) {
            name = shorten(head, tail + "_" + n);
        }
        return name;
    }

    /** Keeps both ends of an overlong name, with a hash of the whole between them. */
    private String shorten(String head, String tail) {
        int room = limits.maxNameBytes() - bytes(tail);
        if (bytes(head) <= room) {
            return head + tail;
        }
        int half = (room - HASH_DIGITS - 2) / 2;
        String hash = HexFormat.of().toHexDigits((int) ContentHash.of(head));
        String reversedEnd = firstBytes(new StringBuilder(head).reverse().toString(), half);
        return firstBytes(head, half) + "_" + hash + "_" + new StringBuilder(reversedEnd).reverse() + tail;
    }

    private static String firstBytes(String text, int limit) {
        CharBuffer source = CharBuffer.wrap(text);
        UTF_8.newEncoder().encode(source, ByteBuffer.allocate(limit), true);
        return text.substring(0, source.position());
    }

    private static int bytes(String text) {
        return text.getBytes(UTF_8).length;
    }
}
