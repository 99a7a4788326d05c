package dev.singer4j.csv;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The kinds of file that the tap reads. */
enum FileFormat {
    CSV("csv", "tsv"),
    XLSX("xlsx", "xlsm"),
    JSONL("jsonl", "ndjson"),
    JSON("json");

    @SuppressWarnings("ImmutableEnumChecker")
    private final List<String> extensions;

    FileFormat(String... extensions) {
        this.extensions = List.of(extensions);
    }

    static Optional<FileFormat> of(String path) {
        String name = path.substring(path.lastIndexOf('/') + 1).toLowerCase(Locale.ROOT);
        String plain = name.endsWith(".gz") ? name.substring(0, name.length() - 3) : name;
        return Arrays.stream(values())
                .filter(format -> format.extensions.contains(plain.substring(plain.lastIndexOf('.') + 1)))
                .findFirst();
    }
}
