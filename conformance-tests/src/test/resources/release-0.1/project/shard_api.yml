client: {base_url: "${API}"}
resources:
  - {name: tickets, primary_key: id, selected: false}
  - {name: shard_notes, endpoint: {path: "notes-{resources.tickets.id}", incremental: {cursor_path: at, start_param: since}}}
