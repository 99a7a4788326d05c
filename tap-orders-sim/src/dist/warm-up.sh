echo '{}' >empty.json
"$1" --config empty.json --state empty.json
