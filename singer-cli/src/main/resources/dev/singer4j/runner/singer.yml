# singer run loads these pipelines, and singer status says how they stand.
pipelines:
  orders:
    tap: tap-orders-sim # one of ours, or any command as a text or a list
    tap_config:
      days: 3
    target: target-sqlite
    target_config:
      database: shop.db
    # select: ["orders.*", "!orders.customer"]
    freshness: 26h
