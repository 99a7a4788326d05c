package dev.singer4j.check;

import dev.singer4j.protocol.Json;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** A tap that hides the failure of a lesser request, in the way that its first argument names. */
final class SwallowingTap {
    private SwallowingTap() {}

    public static void main(String[] args) throws IOException {
        if (!args[1].equals("--config") || List.of(args).contains("--discover")) {
            return;
        }
        String url =
                Json.parse(Files.readAllBytes(Path.of(args[2]))).path("url").asString();
        print("{'type':'SCHEMA','stream':'s','key_properties':[" + (args[0].equals("volatile") ? "" : "'id'")
                + "],'schema':{}}");
        for (JsonNode id : fetch(url + "/items/0")) {
            String detail;
            try {
                detail = args[0].equals("volatile")
                        ? fetch(url + "/details/" + id).size() + ":" + System.nanoTime()
                        : fetch(url + "/details/" + id).toString();
            } catch (IOException e) {
                detail = "";
            }
            if (!detail.isEmpty() || args[0].equals("enrich")) {
                print("{'type':'RECORD','stream':'s','record':{'id':" + id + ",'detail':'" + detail + "'}}");
            }
        }
    }

    private static JsonNode fetch(String url) throws IOException {
        try (InputStream body = URI.create(url).toURL().openStream()) {
            return Json.parse(body.readAllBytes());
        }
    }

    private static void print(String json) {
        System.out.println(json.replace('\'', '"'));
    }
}
