package dev.singer4j.sql;

import dev.singer4j.protocol.Json;
import dev.singer4j.schema.FieldType;
import dev.singer4j.target.LoadMethod;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Gives a stream's top-level table the columns and indexes by which its rows are found. */
final class KeySetup {
    private final Workspace work;
    private final Layout layout;
    private final LoadRules rules;
    private final FieldType declared;
    private final Evolution evolution;
    private final TypeHints hints;

    KeySetup(Workspace work, Layout layout, LoadRules rules, FieldType declared, StreamLoad.Parts parts) {
        this.work = work;
        this.layout = layout;
        this.rules = rules;
        this.declared = declared;
        this.evolution = parts.evolution();
        this.hints = parts.hints();
    }

    /** Adds the keys to the layout, unless the type of one is neither declared nor in the sample. Returns that one. */
    Optional<String> addKeys(ObjectNode sample) {
        if (!layout.root().columns.isEmpty()) {
            work.adoption.checkIdentity(layout, rules);
        }
        Map<String, ColumnType> added = new LinkedHashMap<>();
        for (String field : rules.requiredFields()) {
            if (layout.column(field).isEmpty()) {
                Optional<ColumnType> type = typeOf(field, sample.path(field));
                if (type.isEmpty()) {
                    return Optional.of(field);
                }
                added.put(field, type.get());
            }
        }
        added.forEach((field, type) -> evolution.addBase(layout.root(), List.of(field), type));
        setIdentity();
        evolution.touch();
        return Optional.empty();
    }

    private Optional<ColumnType> typeOf(String field, JsonNode sample) {
        TypeChoice types = new TypeChoice(work.db.dialect());
        FieldType type = declared.fields().getOrDefault(field, FieldType.ANY);
        return hints.find(layout.root(), List.of(field))
                .or(() -> type.kinds().stream().findFirst().map(kind -> types.declared(kind, type, true)))
                .or(() -> Json.isAbsent(sample) ? Optional.empty() : Optional.of(types.key(sample)));
    }

    private void setIdentity() {
        Table root = layout.root();
        if (layout.identity != rules.identity()) {
            if (layout.exists()) {
                evolution.store();
                work.adoption.addKey(layout, rules.keys());
            }
            layout.identity = rules.identity();
            layout.keys = rules.keys();
        }
        if (root.link == null && rules.method() == LoadMethod.MERGE && layout.keys.size() == 1) {
            root.link = layout.keyColumns().get(0);
        }
        // A replay needs to find a row that was loaded in part.
        if (layout.identity == Layout.Identity.HISTORY
                || (layout.identity == Layout.Identity.NONE && rules.contract().discards())) {
            evolution.system(root, Column.ROW_ID, ColumnType.INTEGER);
        }
    }

    /** The table must exist. */
    void indexMergeKey() {
        if (!rules.mergeKey().isEmpty() && !rules.mergeKey().equals(layout.indexedFields)) {
            work.db.index(layout.root().name, Column.names(layout.columns(rules.mergeKey())), false, "");
            layout.indexedFields = rules.mergeKey();
        }
    }

    /** The key that a record will have once its table exists, so that a later record can supersede it. */
    @Nullable
    Key futureKey(ObjectNode record) {
        List<Column> columns = new ArrayList<>();
        for (String field : rules.identity() == Layout.Identity.NONE ? List.<String>of() : rules.keys()) {
            ColumnType type = typeOf(field, record.path(field)).orElse(ColumnType.TEXT);
            Column column = new Column(field, Column.Role.BASE, List.of(field), 0, type, work.db.dialect());
            column.chosen = hints.find(layout.root(), column.path).isPresent();
            column.identifies = true;
            columns.add(column);
        }
        return columns.isEmpty()
                ? null
                : Key.of(columns, rules.keys().stream().map(record::path).toList())
                        .orElse(null);
    }
}
