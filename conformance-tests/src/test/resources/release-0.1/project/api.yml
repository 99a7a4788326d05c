client:
  base_url: "${API}"
  auth: {type: oauth2_refresh_token, access_token_url: "${API}/token", client_id: upgrade, client_secret: not-a-secret, refresh_token: first-token}
resources:
  - {name: tickets, primary_key: id, endpoint: {incremental: {cursor_path: updated_at, start_param: since}}}
  - {name: clicks, endpoint: {incremental: {cursor_path: at, start_param: since, lag: 5400}}}
  - {name: pings, endpoint: {incremental: {cursor_path: ts, start_param: since, lag: 5000}}}
  - {name: notes, endpoint: {path: "notes-{resources.tickets.id}", incremental: {cursor_path: at, start_param: since}}}
