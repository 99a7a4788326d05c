# There is no server to load into. The socket factory does not exist, so the run loads the driver and opens no socket.
echo '{"url": "postgresql://u@127.0.0.1/d?socketFactory=none"}' >config.json
! "$1" --config config.json <sample.singer
