# The simulated shop stands in for an API.
mkfifo url
SINGER_RECORD_CLASSES='' "${1%/*}/tap-orders-sim" serve >url &
trap 'kill $!' EXIT
read -r url <url
echo '{"concurrency": 2, "client": {"base_url": "'"$url"'", "auth": {"token": "secret-token"}}, "resources": [{"name": "orders", "primary_key": "order_id", "endpoint":
  {"paginator": {"type": "cursor", "cursor_path": "next_cursor"}, "incremental": {"cursor_path": "updated_at"}}},
  {"name": "customers", "endpoint": {"params": {"day": "{resources.orders.updated_at}"}, "incremental": {"cursor_path": "id"}}}]}' >config.json
no_proxy=127.0.0.1 "$1" --config config.json
