package dev.singer4j.sql;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The {@code _sdc_} columns. A record's own field of the same name shares the column. */
enum Metadata {
    EXTRACTED_AT(ColumnType.TIMESTAMP),
    RECEIVED_AT(ColumnType.TIMESTAMP),
    BATCHED_AT(ColumnType.TIMESTAMP),
    DELETED_AT(ColumnType.TIMESTAMP),
    TABLE_VERSION(ColumnType.INTEGER),
    SEQUENCE(ColumnType.INTEGER),
    SYNC_STARTED_AT(ColumnType.INTEGER);

    static final String PREFIX = "_sdc_";

    final String field = PREFIX + name().toLowerCase(Locale.ROOT);

    @SuppressWarnings("ImmutableEnumChecker")
    final ColumnType type;

    Metadata(ColumnType type) {
        this.type = type;
    }

    static boolean isAt(Table table, List<String> path) {
        return table.parent == null && path.size() == 1 && typeOf(path.get(0)).isPresent();
    }

    static Optional<ColumnType> typeOf(String field) {
        return Arrays.stream(values())
                .filter(metadata -> metadata.field.equals(field))
                .map(metadata -> metadata.type)
                .findFirst();
    }
}
