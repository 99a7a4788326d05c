printf 'id,name,at,amount\n1,"a, b",2026-03-01T10:00:00Z,1.5\n2,,2026-03-02T10:00:00Z,2\n' >rows.csv
cat >singer.yml <<'YAML'
pipelines:
  files: {tap: tap-csv, tap_config: {files: [{entity: rows, path: rows.csv, keys: [id]}]}, target: target-sqlite, target_config: {database: singer.db}}
  shop: {tap: tap-orders-sim, target: target-duckdb, target_config: {path: singer.duckdb}, freshness: 1h}
YAML
"$1" run files shop files
