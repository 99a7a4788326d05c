# The test puts each destination in the place of TARGET and LOCATION.
pipelines:
  feed:
    tap: [sh, feed.sh]
    capabilities: [state]
    target: TARGET
    target_config:
      {LOCATION, streams: {
        accounts: {dedup_sort: seq, hard_delete: true, columns: {credit: "decimal(12,2)"}},
        prices: {columns: {price: "decimal(12,2)"}, schema_contract: {columns: freeze, data_type: freeze}},
        bands: {dedup_sort: rank, hard_delete: true, columns: {floor: "decimal(12,2)", rank: "decimal(12,2)"}},
        people: {load_method: scd2, columns: {credit: "decimal(12,2)"}, schema_contract: {columns: freeze, data_type: freeze}},
        rates: {load_method: replace},
        daily: {merge_key: [day]},
        ledger: {schema_contract: {columns: freeze, data_type: freeze}},
        visits: {on_bad_record: quarantine}}}
  shop:
    tap: tap-sql
    tap_config:
      url: sqlite:source.db
      tables: [products, tariffs, sales, members]
      streams: {sales: {replication_key: sold_at}, members: {replication_key: seq}}
    target: TARGET
    target_config:
      {LOCATION, schema_contract: {columns: freeze, data_type: freeze}, streams: {tariffs: {load_method: scd2}}}
  billing:
    tap: tap-sql
    tap_config:
      url: "${BILLING}"
      streams: {payments: {replication_key: paid_at}, refunds: {replication_key: id}}
    target: TARGET
    target_config:
      {LOCATION, streams: {
        invoices: {load_method: scd2},
        payments: {schema_contract: {columns: freeze, data_type: freeze}}}}
  files:
    tap: tap-csv
    tap_config:
      files:
        - {entity: log, path: inbox/log-*.csv}
        - {entity: stock, path: inbox/stock-*.csv, keys: [sku]}
        - {entity: versions, path: inbox/versions.csv, keys: [version]}
        - {entity: signups, path: inbox/signups.jsonl}
        - {entity: sheet, path: inbox/sheet.xlsx}
    target: TARGET
    target_config: {LOCATION, schema_contract: {columns: freeze, data_type: freeze}}
  api:
    tap: tap-rest
    tap_config: api.yml
    target: TARGET
    target_config: {LOCATION, schema_contract: {columns: freeze, data_type: freeze}}
  orders: {tap: tap-orders-sim, tap_config: orders.yml, target: TARGET, target_config: {LOCATION}}

  # Both write the table users.
  north:
    tap: tap-sql
    tap_config: {url: "sqlite:source.db", tables: [], streams: {users: {query: SELECT * FROM north, keys: [id]}}}
    target: TARGET
    target_config: {LOCATION}
  south:
    tap: tap-sql
    tap_config: {url: "sqlite:source.db", tables: [], streams: {users: {query: SELECT * FROM south, keys: [id]}}}
    target: TARGET
    target_config: {LOCATION}

  # The release's run of these broke off after a checkpoint.
  cut_file: {tap: tap-csv, tap_config: cut_file.yml, target: TARGET, target_config: {LOCATION}}
  cut_table: {tap: tap-sql, tap_config: cut_table.yml, target: TARGET, target_config: {LOCATION}}
  cut_cursor: {tap: tap-sql, tap_config: cut_cursor.yml, target: TARGET, target_config: {LOCATION}}
  cut_shop: {tap: tap-orders-sim, tap_config: cut_shop.yml, target: TARGET, target_config: {LOCATION}}
  cut_api: {tap: tap-rest, tap_config: cut_api.yml, target: TARGET, target_config: {LOCATION}}

  # These run as two shards.
  shard_files:
    tap: tap-csv
    tap_config:
      files:
        - {entity: shard_log, path: inbox/log-*.csv}
        - {entity: shard_stock, path: inbox/stock-*.csv, keys: [sku]}
    target: TARGET
    target_config: {LOCATION}
  shard_tables:
    tap: tap-sql
    tap_config:
      url: sqlite:source.db
      tables: []
      streams:
        shard_parts: {query: SELECT * FROM parts, keys: [id], replication_key: id}
        shard_sales: {query: SELECT * FROM sales, replication_key: sold_at}
    target: TARGET
    target_config: {LOCATION, load_method: append}
  shard_api: {tap: tap-rest, tap_config: shard_api.yml, target: TARGET, target_config: {LOCATION}}
