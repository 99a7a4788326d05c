checkpoint_rows: 2
files: [{entity: cut_long, path: inbox/long.csv}]
