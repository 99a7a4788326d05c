printf 'id,amount,at,day,ok,name\n1,1.5,2026-03-01T10:00:00Z,13/03/2026,true,"a, b"\n' >sample.csv
echo '{"files": [{"entity": "sample", "path": "*.csv", "keys": ["id"]}]}' >config.json
echo '{}' >state.json
"$1" --config config.json --state state.json
