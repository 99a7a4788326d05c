checkpoint_rows: 2
url: sqlite:source.db
tables: [bins, parts]
