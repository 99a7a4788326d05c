package dev.singer4j.simulation.model;

import java.util.List;
import java.util.Map;

/**
 * What the source offers of one stream at one moment.
 *
 * @param rows by an identity that tells twins apart
 * @param superseded older versions that the source still holds, as an earlier file does. An unfinished load may show them.
 */
public record Snapshot(Map<String, Kind> columns, Map<String, Row> rows, List<Row> superseded) {
    public Snapshot(Map<String, Kind> columns, Map<String, Row> rows) {
        this(columns, rows, List.of());
    }
}
