package dev.singer4j.sql;

import java.math.BigDecimal;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** One column of a loaded table. */
final class Column {
    static final String LOAD_ID = "_load_id";
    static final String ROW_ID = "_row_id";
    static final String PARENT_ID = "_parent_id";
    static final String ROOT_ID = "_root_id";
    static final String POSITION = "_position";
    static final String VALID_FROM = "_valid_from";
    static final String VALID_TO = "_valid_to";
    static final String ROW_HASH = "_row_hash";
    static final Set<String> SYSTEM_NAMES =
            Set.of(LOAD_ID, ROW_ID, PARENT_ID, ROOT_ID, POSITION, VALID_FROM, VALID_TO, ROW_HASH);

    enum Role {
        /** A field's main column. */
        BASE,
        /** Holds a field's values that do not fit its base column. */
        VARIANT,
        /** Filled by the engine. */
        SYSTEM
    }

    final String name;
    final Role role;
    final List<String> path;
    final int index;
    ColumnType type;

    /** Whether the user chose the type. */
    boolean chosen;

    /** Whether the stream's last SCHEMA lists the field. */
    boolean declared;

    /** Whether the type came from a value. Only a schema can say that a text is a number, or that a zoneless time is UTC. */
    boolean inferred;

    /** Whether rows are found by it, so that equal decimals must be spelled alike. */
    boolean identifies;

    /** Whether it is a key that the source now sends in another type. */
    boolean convertsKeys;

    /** The type that the source last declared, which values may have widened since. Null if it has declared none. */
    @Nullable
    ColumnType declaredType;

    /** Whether rows of format 1 may be null here although a variant has a value that is near one of this type. */
    boolean lacksNearest;

    private TypeMapping.Encoder encoder;

    Column(String name, Role role, List<String> path, int index, ColumnType type, Dialect dialect) {
        this.name = name;
        this.role = role;
        this.path = path;
        this.index = index;
        this.type = type;
        this.encoder = dialect.mapping(type).encoder();
    }

    void retype(ColumnType other, Dialect dialect) {
        type = other;
        encoder = dialect.mapping(other).encoder();
    }

    /** The encoded value, or null if it does not fit. */
    @Nullable
    Object fit(JsonNode value) {
        Object typed = read(value);
        if (typed == null) {
            return identifies || !value.isString() ? null : encode(Conversions.respelled(type, value.stringValue()));
        }
        if (typed instanceof BigDecimal decimal && identifies && type.equals(ColumnType.DECIMAL)) {
            typed = decimal.stripTrailingZeros();
        }
        return encode(typed);
    }

    /** For a value that does not {@link #fit}: the nearest that does, encoded, or null if none is near. */
    @Nullable
    Object nearest(JsonNode value) {
        return inferred && !chosen && type.needsDeclaration(value) ? null : encode(Conversions.nearest(type, value));
    }

    @Nullable
    Object encode(@Nullable Object typed) {
        return typed == null ? null : encoder.encode(typed);
    }

    /** The value as its type's Java class, or null if it is of another type. */
    @Nullable
    Object read(JsonNode value) {
        if (chosen) {
            return type.readChosen(value);
        }
        if (convertsKeys) {
            return Conversions.key(type, value);
        }
        return inferred && type.needsDeclaration(value) ? null : type.read(value);
    }

    SqlTable.SqlColumn sql() {
        return new SqlTable.SqlColumn(name, type);
    }

    static List<String> names(List<Column> columns) {
        return columns.stream().map(column -> column.name).toList();
    }

    static List<SqlTable.SqlColumn> sql(List<Column> columns) {
        return columns.stream().map(Column::sql).toList();
    }

    /** These columns' values in a row. */
    static Object[] pick(List<Column> columns, Object[] row) {
        Object[] values = new Object[columns.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = row[columns.get(i).index];
        }
        return values;
    }
}
