# A short run, whose classes go into the start-up archive.
"$1" stream sample.singer
