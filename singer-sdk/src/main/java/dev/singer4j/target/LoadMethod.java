package dev.singer4j.target;

import java.util.Locale;
import java.util.Map;

/** How a stream's records meet the rows already stored. */
public enum LoadMethod {
    /** One row for each key; the last arrival wins. */
    MERGE,
    /** Every record is a new row. */
    APPEND,
    /** The records take the place of all stored rows. */
    REPLACE,
    /** Each change to a key's record is a new version. */
    SCD2;

    /**
     * Meltano's words for the same methods.
     *
     * @hidden
     */
    public static final Map<String, LoadMethod> SYNONYMS =
            Map.of("upsert", MERGE, "append-only", APPEND, "overwrite", REPLACE);

    /**
     * Its name in settings.
     *
     * @hidden
     */
    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }
}
