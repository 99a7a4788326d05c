pipelines:
  files:
    tap: tap-csv
    tap_config: {files: [{entity: log, path: inbox/log-*.csv}]}
    target: target-jsonl
    target_config: {destination_path: out, do_timestamp_file: false}
  api:
    tap: tap-rest
    tap_config: api.yml
    target: target-jsonl
    target_config: {destination_path: out, do_timestamp_file: false}
  # The state of another project's target is kept in .singer, and so is what it writes in its config.
  outside:
    tap: tap-sql
    tap_config: {url: "sqlite:source.db", tables: [sales], streams: {sales: {replication_key: sold_at}}}
    target: [sh, outside.sh]
    target_config: {token: first-of-the-target}
