checkpoint_rows: 2
client: {base_url: "${API}"}
resources:
  - {name: cut_clicks, endpoint: {path: clicks, incremental: {cursor_path: at, start_param: since, row_order: asc}}}
