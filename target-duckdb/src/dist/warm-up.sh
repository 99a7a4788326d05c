echo '{"path": "sample.duckdb"}' >config.json
"$1" --config config.json <sample.singer
