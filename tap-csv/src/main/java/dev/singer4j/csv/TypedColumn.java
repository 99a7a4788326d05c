package dev.singer4j.csv;

import dev.singer4j.ConfigException;
import dev.singer4j.protocol.Json;
import dev.singer4j.protocol.Notice;
import dev.singer4j.schema.FieldType;
import dev.singer4j.schema.Kind;
import dev.singer4j.schema.Names;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One column of an entity, across its files and runs. Once it has a type, later files do not change it. */
final class TypedColumn {
    /** Digits under such a name are a code, even where none has a leading zero. */
    private static final Pattern CODE_NAME = Pattern.compile(
            "(.*_)?(phone|telephone|tel|mobile|fax|zip|zipcode|postcode|postal)(_?(code|number|no))?(_?\\d)?");

    /** One file's values. {@code reader} is set by {@link #decide}. */
    static final class Use {
        final ParsedFile parsed;
        final Evidence evidence;
        CellReader reader = new CellReader(Kind.TEXT, 0, false);

        private Use(ParsedFile parsed, Evidence evidence) {
            this.parsed = parsed;
            this.evidence = evidence;
        }
    }

    final String name;

    /** Whether a header names it or a cell fills it. */
    boolean exists;

    boolean isKey;

    /** The type that earlier runs gave it. */
    private @Nullable Kind stored;

    /** Null until a value has been seen. */
    private @Nullable Kind kind;

    /** The convention that earlier files proved, or 0. */
    private int convention;

    /** Whether it is text only because nothing said how to read it. */
    private boolean ambiguous;

    private boolean chosen;

    /** How a key is spelled, in earlier runs and in this one. */
    private SpellingHabit habit = new SpellingHabit();

    private SpellingHabit storedHabit = new SpellingHabit();
    private final List<Use> uses = new ArrayList<>();

    TypedColumn(String name) {
        this.name = name;
    }

    static TypedColumn fromJson(String name, JsonNode json) {
        TypedColumn column = new TypedColumn(name);
        column.exists = true;
        column.kind = Arrays.stream(Kind.values())
                .filter(kind -> kind.name().equalsIgnoreCase(json.path("type").stringValue("")))
                .findFirst()
                .orElse(null);
        column.stored = column.kind;
        column.convention = json.path("convention").asInt(0);
        column.ambiguous = json.path("ambiguous").asBoolean(false);
        column.habit = SpellingHabit.fromJson(json.path("spelling"));
        column.storedHabit = SpellingHabit.fromJson(json.path("spelling"));
        return column;
    }

    ObjectNode toJson() {
        ObjectNode json = Json.object()
                .put("name", name)
                .put("type", kind == null ? null : kind.name().toLowerCase(Locale.ROOT));
        if (convention != 0) {
            json.put("convention", convention);
        }
        if (habit.isKnown() && kind != Kind.TEXT) {
            json.set("spelling", habit.toJson());
        }
        return ambiguous ? json.put("ambiguous", true) : json;
    }

    FieldType type() {
        return kind == null ? FieldType.ANY : FieldType.of(kind);
    }

    /** Starts on a file's values. The user's settings come before what earlier runs found. */
    Use use(ParsedFile parsed, Optional<Kind> wanted) {
        Source source = parsed.file.source();
        if (wanted.isPresent()) {
            boolean same = kind == Kind.LOCAL_DATE_TIME && wanted.get() == Kind.DATE_TIME;
            kind = same ? kind : wanted.get();
            chosen = true;
            ambiguous = false;
        } else if (!source.get(Source.INFER_TYPES)) {
            kind = Kind.TEXT;
        } else if (ambiguous && !isKey && (given(source, Evidence.NUMBERS) | given(source, Evidence.DATES)) != 0) {
            kind = null;
        }
        int candidates = kind != null
                ? familyOf(kind)
                : CODE_NAME.matcher(Names.snakeCase(name)).matches() ? Evidence.BOOLEANS : Evidence.ANY;
        Use use = new Use(parsed, new Evidence(candidates, kind != null, isKey ? habit : null));
        uses.add(use);
        return use;
    }

    private static int familyOf(Kind kind) {
        return switch (kind) {
            case BOOLEAN -> Evidence.BOOLEANS;
            case INTEGER, NUMBER -> Evidence.NUMBERS;
            case DATE, DATE_TIME, LOCAL_DATE_TIME -> Evidence.DATES;
            case TIME -> Evidence.TIMES;
            default -> 0;
        };
    }

    /** The convention that the settings give, or 0. */
    private static int given(Source source, int family) {
        Optional<Boolean> first = family == Evidence.NUMBERS
                ? source.find(Source.DECIMAL_SEPARATOR).map(separator -> separator == '.')
                : source.find(Source.DATE_ORDER)
                        .filter(order -> family == Evidence.DATES)
                        .map(order -> order == Source.DateOrder.DMY);
        return first.map(isFirst -> isFirst ? Evidence.FIRST : Evidence.SECOND).orElse(0);
    }

    /** Settles the type and each file's reader, once all files have been seen. */
    void decide(String entity, Notes notes) {
        List<Use> filled = uses.stream().filter(use -> use.evidence.hasValues).toList();
        List<Evidence> evidence = filled.stream().map(use -> use.evidence).toList();
        exists |= !filled.isEmpty();
        if (filled.isEmpty()) {
            return;
        }
        boolean isNew = kind == null;
        int family = kind != null
                ? familyOf(kind)
                : evidence.stream().mapToInt(file -> file.families).reduce(Evidence.ANY, (a, b) -> a & b);
        if (isNew && isKey && family == Evidence.NUMBERS && hasOtherSpellings()) {
            // 1.1 and 1.10 are two keys, and the second may yet come.
            keepAsText();
            return;
        }
        int proven = filled.stream().mapToInt(use -> proof(use, family)).reduce(convention, (a, b) -> a | b);
        Map<Use, Integer> conventions = new HashMap<>();
        filled.forEach(use -> conventions.put(use, conventionOf(use, family, proven)));
        Optional<Use> unclear = filled.stream()
                .filter(use -> conventions.getOrDefault(use, 0) == Evidence.BOTH)
                .findFirst();
        if (unclear.isPresent()) {
            reportUnclear(entity, unclear.get(), family, isNew, notes);
        }
        filled.stream()
                .filter(use -> use.evidence.spoiledOnLine > 0 && !chosen)
                .findFirst()
                .ifPresent(use -> notes.example(
                        "spoiled",
                        "In " + use.parsed.file + ", line " + use.evidence.spoiledOnLine + " has a value in '" + name
                                + "' that is not a plain number or date, so "
                                + (isNew ? "the column stays" : "it is sent as")
                                + " text; see 'null_values' and 'columns'."));
        boolean fractions =
                filled.stream().anyMatch(use -> (use.evidence.fractions & conventions.getOrDefault(use, 0)) != 0);
        Kind decided = isNew && unclear.isPresent() ? Kind.TEXT : kindOf(family, evidence, fractions);
        if (isNew && stored != null && decided != stored) {
            notes.notice(
                    Notice.Kind.STALE_ROWS,
                    0,
                    "The column '" + name + "' can now be read, but the rows that were loaded have it as text.",
                    "Refresh the stream.");
        }
        ambiguous = isNew ? unclear.isPresent() : ambiguous;
        convention = proven == Evidence.BOTH || decided == Kind.TEXT ? 0 : proven;
        kind = decided;
        filled.forEach(use -> use.reader = new CellReader(decided, conventions.getOrDefault(use, 0), chosen));
        if (isNew
                && decided != Kind.TEXT
                && filled.stream()
                        .anyMatch(use -> use.evidence.twoWay != null
                                || proof(use, family) == Evidence.SECOND
                                || (family == Evidence.DATES && proof(use, family) != 0))) {
            notes.guess(
                    filled.get(0).parsed.file,
                    "reading the column '" + name + "' with " + setting(family) + " "
                            + describe(family, filled.get(0).reader.conventions()));
        }
    }

    /** Whether no earlier run has given it a type. */
    boolean isNew() {
        return stored == null;
    }

    void keepAsText() {
        kind = Kind.TEXT;
        convention = 0;
        uses.forEach(use -> use.reader = new CellReader(Kind.TEXT, 0, false));
    }

    private boolean hasOtherSpellings() {
        return uses.stream().anyMatch(use -> use.evidence.hasOtherSpellings);
    }

    /** Whether it is a typed key that may now get a value in a second spelling. The user's type says that they are one. */
    boolean mayMergeKeys() {
        if (chosen || kind == null || kind == Kind.TEXT || uses.stream().noneMatch(use -> use.evidence.hasValues)) {
            return false;
        }
        return habit.isMixed()
                || stored == Kind.NUMBER
                || (stored == Kind.INTEGER ? hasOtherSpellings() : stored != null && !storedHabit.isKnown());
    }

    /** A value that it now spells as earlier runs did not: 7.0 after whole numbers, or T after Y. */
    Optional<String> newSpelling() {
        if (stored == Kind.BOOLEAN && habit.isMixed() && !storedHabit.isMixed()) {
            return Optional.of("true or false");
        }
        return uses.stream()
                .filter(use -> stored == Kind.INTEGER)
                .flatMap(use -> Stream.ofNullable(use.evidence.paddedNumber))
                .findFirst();
    }

    /** The convention that a file's values leave no doubt about, or 0. */
    private static int proof(Use use, int family) {
        Evidence evidence = use.evidence;
        int fits = evidence.conventions(family);
        boolean doubtful = family == Evidence.DATES
                ? evidence.hasShortYear
                : (evidence.looseGroups & fits & ~evidence.fractions) != 0;
        return fits == Evidence.BOTH || doubtful ? 0 : fits;
    }

    /** {@link Evidence#BOTH} where it cannot be told. */
    private int conventionOf(Use use, int family, int provenByAnyFile) {
        Evidence evidence = use.evidence;
        int fits = evidence.conventions(family);
        int given = given(use.parsed.file.source(), family);
        if (given != 0) {
            return (fits & given) != 0 || kind != null ? given : Evidence.BOTH;
        }
        if (proof(use, family) != 0) {
            return fits;
        }
        boolean plainPoints = family == Evidence.NUMBERS && !evidence.hasComma && use.parsed.usesDecimalPoints();
        if (provenByAnyFile != Evidence.BOTH && (provenByAnyFile & fits) != 0) {
            // Another file's decimal commas are no proof against this one's commas between the cells.
            return plainPoints && evidence.twoWay != null && provenByAnyFile == Evidence.SECOND
                    ? Evidence.BOTH
                    : provenByAnyFile;
        }
        boolean doubtful = family == Evidence.DATES
                ? evidence.hasShortYear
                : (evidence.looseGroups & ~evidence.fractions & Evidence.FIRST) != 0 && !chosen;
        return fits == Evidence.BOTH && !doubtful && (evidence.twoWay == null || plainPoints)
                ? Evidence.FIRST
                : Evidence.BOTH;
    }

    private Kind kindOf(int family, List<Evidence> files, boolean fractions) {
        boolean zoned = files.stream().anyMatch(file -> file.hasZoned);
        if (kind != null) {
            // The user's date-time stands for both kinds.
            return kind == Kind.INTEGER && fractions && !chosen
                    ? Kind.NUMBER
                    : kind == Kind.DATE_TIME && chosen && !zoned ? Kind.LOCAL_DATE_TIME : kind;
        }
        return switch (family) {
            case Evidence.BOOLEANS -> Evidence.provesBooleans(files) ? Kind.BOOLEAN : Kind.TEXT;
            case Evidence.NUMBERS -> fractions ? Kind.NUMBER : Kind.INTEGER;
            case Evidence.TIMES -> Kind.TIME;
            case Evidence.DATES ->
                zoned
                        ? files.stream().anyMatch(file -> file.hasZoneless) ? Kind.TEXT : Kind.DATE_TIME
                        : files.stream().anyMatch(file -> file.hasClock) ? Kind.LOCAL_DATE_TIME : Kind.DATE;
            default -> Kind.TEXT;
        };
    }

    private void reportUnclear(String entity, Use use, int family, boolean isNew, Notes notes) {
        String values = use.evidence.twoWay == null || notes.mapsFields()
                ? "its values"
                : "values such as " + use.evidence.twoWay;
        String doubt = "In " + use.parsed.file + ", the column '" + name + "' of '" + entity + "' is ambiguous: "
                + values + " can be read in more than one way";
        String remedy = "set " + setting(family) + " to " + describe(family, Evidence.FIRST) + " or "
                + describe(family, Evidence.SECOND);
        if (chosen && use.evidence.twoWay != null) {
            throw new ConfigException(doubt + "; " + remedy + ".");
        }
        String reload = isKey
                ? "load its table afresh (drop the table, then refresh the stream). It is a key, and a refresh alone spells"
                        + " it anew once that setting or a later value settles the doubt."
                : "refresh the stream.";
        notes.warn(doubt + ", so " + (isNew ? "it stays" : "those stay") + " text; " + remedy + ", and " + reload);
    }

    private static String setting(int family) {
        return "'" + (family == Evidence.NUMBERS ? Source.DECIMAL_SEPARATOR : Source.DATE_ORDER).key() + "'";
    }

    private static String describe(int family, int convention) {
        return family == Evidence.NUMBERS
                ? convention == Evidence.FIRST ? "\".\"" : "\",\""
                : convention == Evidence.FIRST ? "dmy" : "mdy";
    }
}
