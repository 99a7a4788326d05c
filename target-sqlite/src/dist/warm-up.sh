echo '{"database": "sample.db"}' >config.json
"$1" --config config.json <sample.singer
