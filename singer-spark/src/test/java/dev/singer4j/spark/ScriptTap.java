package dev.singer4j.spark;

import static java.util.stream.Collectors.joining;

import dev.singer4j.protocol.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** Another project's tap: a shell script that prints prepared messages, and keeps the files that it was given. */
record ScriptTap(Path folder) {
    /** A tap of the stream {@code things}. Backticks stand for quotes. */
    static ScriptTap of(Path folder, String properties, String... records) throws IOException {
        String schema = "{`type`:`object`,`properties`:{" + properties.replace("\n", "") + "}}";
        ScriptTap tap = new ScriptTap(folder);
        tap.write(
                "catalog",
                "{`streams`:[{`tap_stream_id`:`things`,`schema`:" + schema + "},{`tap_stream_id`:`other`}]}");
        tap.write(
                "messages",
                "{`type`:`SCHEMA`,`stream`:`things`,`key_properties`:[],`schema`:" + schema + "}\n"
                        + Arrays.stream(records)
                                .map(record -> "{`type`:`RECORD`,`stream`:`things`,`record`:" + record.replace("\n", "")
                                        + "}\n")
                                .collect(joining()));
        tap.write("config.json", "{`api_key`:`${SINGER_TEST_TOKEN}`}");
        return tap.endingWith("");
    }

    ScriptTap endingWith(String commands) throws IOException {
        Files.writeString(folder.resolve("tap.sh"), """
                cd "$(dirname "$0")"
                while [ $# -gt 0 ]; do
                  [ "$1" != --config ] || config=$2
                  case $1 in --discover) exec cat catalog;; --*) cp "$2" "given$1"; shift;; esac
                  shift
                done
                cat messages
                """ + commands.replace('`', '"'));
        return this;
    }

    private void write(String name, String text) throws IOException {
        Files.writeString(folder.resolve(name), text.replace('`', '"'));
    }

    JsonNode given(String flag) throws IOException {
        return Json.parse(Files.readString(folder.resolve("given" + flag)));
    }

    Map<String, String> options() {
        return Map.of(
                "command",
                Json.text(Json.array(List.of("sh", folder.resolve("tap.sh").toString()))),
                "capabilities",
                "[\"discover\", \"catalog\", \"state\"]",
                "config",
                folder.resolve("config.json").toString(),
                "stream",
                "things");
    }
}
