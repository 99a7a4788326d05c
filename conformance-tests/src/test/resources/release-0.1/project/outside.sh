# Another project's target. It rotates the token in its config, appends records, and prints the last state.
grep -o '[a-z]*-of-the-target' "$2" >>outside-tokens.txt
echo '{"token": "second-of-the-target"}' >"$2"
cat >outside.singer
sed -n 's/.*"type":"RECORD".*"record":\({[^}]*}\).*/\1/p' outside.singer >>outside.jsonl
sed -n 's/^{"type":"STATE","value":\(.*\),"x-singer4j".*/\1/p' outside.singer | tail -n 1
rm outside.singer
