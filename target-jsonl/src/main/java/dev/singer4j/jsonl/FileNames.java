package dev.singer4j.jsonl;

import dev.singer4j.target.FileStem;
import dev.singer4j.target.TargetContext;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Names a stream's file. No name leaves the folder, is hidden, or equals that of another stream. */
final class FileNames {
    private static final DateTimeFormatter TIMESTAMP = DateTimeFormatter.ofPattern("'-'yyyyMMdd'T'HHmmss");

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
        return FileStem.of(customName.isEmpty() ? stream : customName);
    }
}
