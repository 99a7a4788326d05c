# Another project's tap. It sends the day's records, unless its state shows that they were loaded.
cat feed-schemas.singer
if [ "$3" != --state ] || ! grep -q "$(tail -n 1 feed.singer | grep -o 'day-[0-9]')" "$4"; then
  cat feed-new.singer
fi
cat feed.singer
