# There may be no server to load into, and most classes are loaded before the attempt to connect fails.
echo '{"host": "127.0.0.1", "port": 1, "user": "u", "database": "d"}' >config.json
! "$1" --config config.json <sample.singer
