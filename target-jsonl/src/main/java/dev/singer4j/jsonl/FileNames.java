package dev.singer4j.jsonl;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.singer4j.schema.ContentHash;
import dev.singer4j.target.TargetContext;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Names a stream's file. No name leaves the folder, is hidden, or equals that of another stream. */
final class FileNames {
    private static final DateTimeFormatter TIMESTAMP = DateTimeFormatter.ofPattern("'-'yyyyMMdd'T'HHmmss");
    private static final Pattern UNSAFE = Pattern.compile("^\\.|[\\p{Cntrl}\\p{Cs}/\\\\%]");

    /** File systems allow 255 bytes, and the time and the extension need theirs. */
    private static final int MAX_STEM_BYTES = 220;

    private final String customName;
    private final String ending;

    FileNames(TargetContext context) {
        customName = context.get(JsonlTarget.CUSTOM_NAME);
        ending = (context.get(JsonlTarget.DO_TIMESTAMP_FILE)
                        ? TIMESTAMP.format(context.clock().instant().atZone(ZoneId.systemDefault()))
                        : "")
                + (context.get(JsonlTarget.COMPRESSION) == JsonlTarget.Compression.GZIP ? ".jsonl.gz" : ".jsonl");
    }

    String of(String stream) {
        return stem(stream) + ending;
    }

    /** Matches the stream's files from any run. */
    Predicate<String> anyOf(String stream) {
        return Pattern.compile(Pattern.quote(stem(stream)) + "(-\\d{8}T\\d{6})?\\.jsonl(\\.gz)?")
                .asMatchPredicate();
    }

    private String stem(String stream) {
        String name = customName.isEmpty() ? stream : customName;
        String safe = UNSAFE.matcher(name)
                .replaceAll(match -> String.format("%%%02X", (int) match.group().charAt(0)));
        if (safe.getBytes(UTF_8).length <= MAX_STEM_BYTES) {
            return safe;
        }
        return safe.substring(0, safe.offsetByCodePoints(0, 48)) + "-"
                + HexFormat.of().toHexDigits(ContentHash.of(name));
    }
}
