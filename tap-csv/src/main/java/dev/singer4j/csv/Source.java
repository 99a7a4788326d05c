package dev.singer4j.csv;

import dev.singer4j.config.Config;
import dev.singer4j.config.Setting;
import dev.singer4j.schema.Kind;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Stream;

/** One entry of {@code files}, with the general settings behind it. */
record Source(Config entry, Config general) {
    enum OnBadRow {
        FAIL,
        SKIP
    }

    enum OnRewrite {
        APPEND,
        REPLACE
    }

    enum OnMove {
        SKIP,
        APPEND
    }

    enum Order {
        NAME,
        ARRIVAL
    }

    enum DateOrder {
        DMY,
        MDY
    }

    private static final Map<String, Kind> TYPES = Map.of(
            "text",
            Kind.TEXT,
            "integer",
            Kind.INTEGER,
            "number",
            Kind.NUMBER,
            "boolean",
            Kind.BOOLEAN,
            "date",
            Kind.DATE,
            "time",
            Kind.TIME,
            "date-time",
            Kind.DATE_TIME);
    private static final Map<String, String> TYPE_SYNONYMS = Map.of(
            "string",
            "text",
            "int",
            "integer",
            "decimal",
            "number",
            "bool",
            "boolean",
            "datetime",
            "date-time",
            "timestamp",
            "date-time");

    static final Setting<String> ENTITY = Setting.text(
                    "entity", "The stream's name. Entries with one name make one stream.")
            .required()
            .map(Source::notEmpty);
    static final Setting<Location> PATH = Setting.text(
                    "path", "A file, a folder or a glob: local, `s3://BUCKET/KEY` or `sftp://USER@HOST/PATH`.")
            .required()
            .map(Location::parse);
    static final Setting<List<String>> KEYS = Setting.names("keys", "The columns that identify a row.");

    static final Setting<FileFormat> FORMAT =
            Setting.choice("format", "The kind of file. The default follows each file's extension.", FileFormat.class);
    static final Setting<Charset> ENCODING = Setting.text("encoding", "For text without a byte order mark.")
            .withDefault("utf-8")
            .map(Source::charset);
    static final Setting<Character> DELIMITER =
            character("delimiter", "The character between cells. The default is to find it.");
    static final Setting<Character> QUOTE =
            character("quotechar", "The character around a quoted cell.").withDefault("\"");
    static final Setting<Character> ESCAPE = character("escapechar", "A character that makes the next one plain text.");
    static final Setting<Boolean> SKIP_INITIAL_SPACE =
            Setting.flag("skipinitialspace", "Ignore spaces after a delimiter. The default follows the header.");
    static final Setting<String> SHEET =
            Setting.text("sheet", "The Excel sheet's name. The default is the first visible one with a table.");
    static final Setting<Boolean> HEADER = Setting.flag(
            "header",
            "If false, the columns are `column_1` and so on. If true, a header that looks like data is accepted.");
    static final Setting<Integer> HEADER_ROW =
            Setting.integer("header_row", "The line of the header, from 1. The default is to find it.", 1, 1_000_000);
    static final Setting<Boolean> KEEP_ALL_ROWS = Setting.flag(
                    "keep_all_rows",
                    "Take every row for data, also one that looks like units, a total, a footer or a second table.")
            .withDefault(false);
    static final Setting<OnBadRow> ON_BAD_ROW = Setting.choice(
                    "on_bad_row", "What to do with a row that cannot be read.", OnBadRow.class)
            .withDefault("fail");
    static final Setting<OnRewrite> ON_REWRITE =
            Setting.choice("on_rewrite", "What to do when rows that were read have changed.", OnRewrite.class);
    static final Setting<OnMove> ON_MOVE = Setting.choice(
            "on_move", "What to do with a file that may be one that was read under another name.", OnMove.class);
    static final Setting<Order> FILE_ORDER = Setting.choice(
            "file_order",
            "Which file wins for a key: the last by name, or the last to arrive. The default is by name.",
            Order.class);
    static final Setting<Boolean> INFER_TYPES = Setting.flag(
                    "infer_types", "If false, cells stay as written, empty ones too.")
            .withDefault(true);
    static final Setting<Map<String, Kind>> COLUMNS = Setting.mapOf(
            "columns",
            "Types by column: text, integer, number, boolean, date, time or date-time.",
            Setting.text("type", "A type.").map(Source::kind));
    static final Setting<List<String>> NULL_VALUES =
            Setting.names("null_values", "Texts that mean null, such as `NA`.").withDefault(List.of());
    static final Setting<Character> DECIMAL_SEPARATOR = character(
                    "decimal_separator", "`.` or `,`. The default is to find it.")
            .map(Source::pointOrComma);
    static final Setting<DateOrder> DATE_ORDER =
            Setting.choice("date_order", "How to read 03/04/2026. The default is to find out.", DateOrder.class);
    static final Setting<Boolean> METADATA = Setting.flag(
                    "add_metadata_columns",
                    "Add `_sdc_source_file`, `_sdc_source_file_mtime` and `_sdc_source_lineno` (1 for the first row of data).")
            .withDefault(false);

    static final List<Setting<?>> OWN = List.of(ENTITY, PATH, KEYS);
    private static final List<Setting<?>> READING = List.of(
            FORMAT,
            ENCODING,
            DELIMITER,
            QUOTE,
            ESCAPE,
            SKIP_INITIAL_SPACE,
            SHEET,
            HEADER,
            HEADER_ROW,
            KEEP_ALL_ROWS,
            ON_BAD_ROW,
            ON_REWRITE,
            ON_MOVE,
            FILE_ORDER,
            INFER_TYPES,
            COLUMNS,
            NULL_VALUES,
            DECIMAL_SEPARATOR,
            DATE_ORDER,
            METADATA,
            // The Meltano tap's. A doubled quote is always a quote here, and a broken one is always a bad row.
            Setting.unsupported("doublequote", "", value -> true),
            Setting.unsupported("strict", "", value -> true));

    static final List<Setting<?>> OPTIONS =
            Stream.concat(READING.stream(), RemoteSettings.ALL.stream()).toList();

    Location location() {
        return entry.get(PATH);
    }

    /** For settings that stand in for each other: the entry if it gives any of them, or else the general settings. */
    Config levelWith(Setting<?>... settings) {
        return Stream.of(settings).anyMatch(setting -> entry.given(setting).isPresent()) ? entry : general;
    }

    <T> Optional<T> find(Setting<T> setting) {
        return entry.given(setting).or(() -> general.find(setting));
    }

    <T> T get(Setting<T> setting) {
        return find(setting).orElseThrow();
    }

    private static Setting<Character> character(String key, String description) {
        return Setting.text(key, description).map(text -> {
            String plain = text.equals("\\t") || text.equalsIgnoreCase("tab") ? "\t" : text;
            if (plain.length() != 1 || plain.equals("\n") || plain.equals("\r")) {
                throw new IllegalArgumentException("must be one character");
            }
            return plain.charAt(0);
        });
    }

    private static String notEmpty(String name) {
        if (name.isBlank()) {
            throw new IllegalArgumentException("must not be empty");
        }
        return name;
    }

    private static char pointOrComma(char separator) {
        if (separator != '.' && separator != ',') {
            throw new IllegalArgumentException("must be . or ,");
        }
        return separator;
    }

    /** The Meltano tap's configs hold Python's names, such as utf-8-sig and latin-1. */
    private static Charset charset(String name) {
        String plain = name.toLowerCase(Locale.ROOT)
                .replace('_', '-')
                .replace("-sig", "")
                .replace("latin-", "latin")
                .replaceFirst("^(utf-\\d+)-([lb]e)$", "$1$2");
        return Stream.of(name, plain)
                .filter(candidate -> candidate.matches("[a-zA-Z0-9][\\w.:+-]*") && Charset.isSupported(candidate))
                .map(Charset::forName)
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("must name an encoding, such as windows-1252"));
    }

    private static Kind kind(String name) {
        String word = name.strip().toLowerCase(Locale.ROOT);
        Kind kind = TYPES.get(TYPE_SYNONYMS.getOrDefault(word, word));
        if (kind == null) {
            throw new IllegalArgumentException("must be one of " + String.join(", ", new TreeSet<>(TYPES.keySet())));
        }
        return kind;
    }

    <T> boolean is(Setting<T> setting, T choice) {
        return find(setting).filter(choice::equals).isPresent();
    }

    /** Those that this entry names. */
    List<String> keys() {
        return entry().find(KEYS).orElse(List.of());
    }
}
