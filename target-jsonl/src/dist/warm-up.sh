echo '{"destination_path": "out"}' >config.json
"$1" --config config.json <sample.singer
