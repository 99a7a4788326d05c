package dev.singer4j.sql;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The column types that the user chose for a stream, by dotted source path or by flattened name. */
final class TypeHints {
    private final Map<String, ColumnType> types = new LinkedHashMap<>();
    private final Set<String> used = new HashSet<>();

    TypeHints(StreamSettings settings) {
        settings.all(LoadSettings.COLUMNS).forEach(layer -> layer.forEach(types::putIfAbsent));
    }

    Optional<ColumnType> find(Table table, List<String> path) {
        if (types.isEmpty() || (path.isEmpty() && table.parent == null)) {
            return Optional.empty();
        }
        List<String> full = table.fullPath(path.isEmpty() ? List.of("value") : path);
        Optional<String> name = Stream.of(String.join(".", full), Naming.of(full, ""))
                .filter(types::containsKey)
                .findFirst();
        name.ifPresent(used::add);
        return name.map(types::get);
    }

    boolean wantsJson(Table table, List<String> path) {
        return find(table, path).equals(Optional.of(ColumnType.JSON));
    }

    List<String> unused() {
        return types.keySet().stream().filter(name -> !used.contains(name)).toList();
    }
}
