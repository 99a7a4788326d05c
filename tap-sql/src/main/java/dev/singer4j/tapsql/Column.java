package dev.singer4j.tapsql;

/** {@code sql} refers to the column in a query. */
record Column(String name, String sql, ColumnType type) {
    String selected() {
        return type.selector().apply(sql);
    }
}
