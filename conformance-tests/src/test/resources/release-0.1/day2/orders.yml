{days: 2, orders_per_day: 2, edits_per_day: 1, deletes_per_day: 1}
