checkpoint_rows: 2
url: sqlite:source.db
tables: []
streams: {cut_sales: {query: SELECT * FROM sales, replication_key: sold_at}}
