: >empty.db
cat >config.json <<'CONFIG'
{"url": "sqlite:empty.db", "streams": {"sample": {"keys": ["id"], "replication_key": "at",
  "query": "SELECT 1 AS id, 1.5 AS amount, '2026-03-01T10:00:00Z' AS at"}}}
CONFIG
"$1" --config config.json
