package dev.singer4j.target;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.singer4j.schema.ContentHash;
import java.util.HexFormat;
import java.util.regex.Pattern;

/**
 * Turns a name from the source into the start of a file's name.
 *
 * @hidden
 */
public final class FileStem {
    private static final Pattern UNSAFE = Pattern.compile("^\\.|[\\p{Cc}\\p{Cs}/\\\\%]");

    /** File systems allow 255 bytes, and a time and an extension need theirs. */
    private static final int MAX_BYTES = 220;

    private FileStem() {}

    /** It does not leave its folder, is not hidden, and differs from that of any other name. */
    public static String of(String name) {
        String safe = UNSAFE.matcher(name)
                .replaceAll(match -> String.format("%%%02X", (int) match.group().charAt(0)));
        if (safe.getBytes(UTF_8).length <= MAX_BYTES) {
            return safe;
        }
        return safe.substring(0, safe.offsetByCodePoints(0, 48)) + "-"
                + HexFormat.of().toHexDigits(ContentHash.of(name));
    }
}
