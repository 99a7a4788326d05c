checkpoint_rows: 2
days: 1
orders_per_day: 5
stream_maps: {orders: {__alias__: cut_orders}, customers: null}
