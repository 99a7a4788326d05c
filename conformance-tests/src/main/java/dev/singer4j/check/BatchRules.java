package dev.singer4j.check;

import dev.singer4j.SingerException;
import dev.singer4j.protocol.BatchFiles;
import dev.singer4j.protocol.Json;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The rule on the files that a BATCH names. */
final class BatchRules {
    private BatchRules() {}

    /** Hands on the records of each file that can be read. */
    static void check(JsonNode message, Path folder, Place place, Findings findings, Consumer<ObjectNode> records) {
        String format = message.at("/encoding/format").stringValue("");
        String label = message.at("/encoding/compression").stringValue("none");
        for (String url : Json.texts(message.path("manifest"))) {
            if (BatchFiles.isRemote(url) || !format.equalsIgnoreCase("jsonl")) {
                findings.untried("Only local JSON Lines files are opened.", Rule.BATCH_FILE);
                continue;
            }
            findings.tried(Rule.BATCH_FILE);
            try {
                Path file = folder.resolve(BatchFiles.localFile(url));
                BatchFiles.read(file, StreamInspector.MAX_LINE_BYTES, records);
                if (BatchFiles.isGzipped(file) != label.equalsIgnoreCase("gzip")) {
                    findings.add(
                            Rule.BATCH_FILE,
                            place,
                            "The compression of " + file + " is not '" + label + "', as its label says.");
                }
            } catch (SingerException | InvalidPathException e) {
                findings.add(Rule.BATCH_FILE, place, String.valueOf(e.getMessage()));
            }
        }
    }
}
