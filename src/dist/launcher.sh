#!/bin/sh
# Starts @NAME@. JAVA_HOME picks the JDK, SINGER_JAVA_OPTS adds JVM flags, and SINGER_CLASSPATH adds jars.

# The JVM would take the number of a closed stream for a file of its own. Each is opened the wrong way round instead, so
# that using it still fails.
true 9>&2 || exec 2>/dev/null
{ true 9<&0; } 2>/dev/null || exec 0>/dev/null
{ true 9>&1; } 2>/dev/null || exec 1</dev/null

self=$0
while [ -L "$self" ]; do
  link=$(readlink -- "$self")
  case $link in
    /*) self=$link ;;
    *) self=$(dirname -- "$self")/$link ;;
  esac
done
case $self in
  */*) bin=${self%/*} ;;
  *) bin=. ;;
esac
home=$(CDPATH='' cd -P -- "$bin/.." && pwd) || exit 1
lib=$home/lib

java=${JAVA_HOME:+$JAVA_HOME/bin/}java
if ! command -v "$java" >/dev/null; then
  echo "@NAME@ needs Java 17 or later: put java on the PATH, or set JAVA_HOME." >&2
  exit 1
fi

terminal=false
[ -t 2 ] && terminal=true

# The JVM takes the encoding of file names from the locale, and cron gives it none.
export LC_ALL=C.UTF-8

# libexec/warm-up records the classes that a run loads, and builds the archive from them.
archive=-XX:SharedArchiveFile=$home/cache/@NAME@.jsa
[ -n "$SINGER_RECORD_CLASSES" ] && archive=-XX:DumpLoadedClassList=$SINGER_RECORD_CLASSES

# Stdout belongs to the protocol, so the JVM's own output is turned off or sent to stderr.
# With little inlining the compiler takes under half the time, which a run of a few seconds gains from.
# shellcheck disable=SC2086
exec "$java" "$archive" -Xlog:disable -XX:+DisplayVMOutputToStderr -XX:-UsePerfData \
  -XX:+UseSerialGC -Xms128m -Xmn80m -XX:SurvivorRatio=4 -Xss4m -Dfile.encoding=UTF-8 --enable-native-access=ALL-UNNAMED \
  -XX:+IgnoreUnrecognizedVMOptions -XX:MaxInlineLevel=6 -XX:FreqInlineSize=100 -XX:InlineSmallCode=800 \
  -Djava.io.tmpdir="${TMPDIR:-/tmp}" -Dsinger4j.cache="$home/cache" -Dsinger4j.terminal=$terminal @FLAGS@ $SINGER_JAVA_OPTS \
  -cp "$lib/@JAR@:@CLASSPATH@${SINGER_CLASSPATH:+:$SINGER_CLASSPATH}" @MAIN@ "$@"
