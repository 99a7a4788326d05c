package dev.singer4j.check;

import dev.singer4j.protocol.Json;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A tap written without the SDK, which is sound unless its first argument names a fault. It reads pages of {@code items}. */
final class FaultyTap {
    static final int PAGES = 3;
    static final int PAGE_SIZE = 2;

    private final String fault;
    private final List<String> args;

    private FaultyTap(List<String> args) {
        this.fault = args.get(0);
        this.args = args;
    }

    public static void main(String[] args) throws Exception {
        new FaultyTap(List.of(args)).run();
    }

    private JsonNode file(String flag) throws IOException {
        return args.contains(flag)
                ? Json.parse(Files.readAllBytes(Path.of(args.get(args.indexOf(flag) + 1))))
                : Json.object();
    }

    private static void print(String json) {
        System.out.println(json.replace('\'', '"'));
    }

    private static String schema() {
        return "{'type':'object','properties':{'id':{'type':'integer'},'note':{'type':'string'}}}";
    }

    private String entry(String name, String keys) {
        return "{'tap_stream_id':'" + name + "','stream':'" + name + "','key_properties':[" + keys
                + "],'replication_key':'id','schema':" + schema()
                + ",'metadata':[{'breadcrumb':['properties','note'],'metadata':{'inclusion':'available'}}]}";
    }

    private void run() throws Exception {
        if (args.contains("--about")
                || (fault.equals("exit.config") && args.get(2).endsWith("broken.json"))) {
            return;
        }
        JsonNode config = file("--config");
        if (fault.equals("secret.tap")) {
            System.err.println("Logging in with " + config.path("token").asString());
        }
        if (args.contains("--discover")) {
            String keys =
                    fault.equals("catalog.valid") ? "'id','gone'" : fault.equals("catalog.match") ? "'note'" : "'id'";
            print(
                    fault.equals("catalog.discovery")
                            ? "Usage: tap"
                            : "{'streams':[" + entry("events", "") + "," + entry("items", keys) + "]}");
            return;
        }
        if (fault.equals("exit.sigterm")) {
            Runtime.getRuntime()
                    .addShutdownHook(new Thread(() -> Runtime.getRuntime().halt(0)));
        }
        ObjectNode state = fault.equals("state.used") ? Json.object() : (ObjectNode) file("--state");
        for (String stream : List.of("events", "items")) {
            JsonNode entry = file(fault.equals("select.flag") ? "--properties" : "--catalog")
                    .at("/streams/" + (stream.equals("events") ? 0 : 1));
            if (entry.path("selected").asBoolean(fault.equals("catalog.discovery")) || fault.equals("select.stream")) {
                sync(
                        stream,
                        config,
                        state,
                        entry.at("/metadata/0/metadata/selected").asBoolean(true) || fault.equals("select.field"));
            }
        }
        System.exit(fault.equals("exit.sync") ? 3 : 0);
    }

    private void sync(String stream, JsonNode config, ObjectNode state, boolean withNote) throws Exception {
        print("{'type':'SCHEMA','stream':'" + stream + "','key_properties':[" + (stream.equals("items") ? "'id'" : "")
                + "],'schema':" + schema() + "}");
        int done = state.at("/bookmarks/" + stream + "/done").asInt(0);
        done += done == 0 ? 0 : fault.equals("resume.loss") ? 1 : fault.equals("resume.repeat") ? -1 : 0;
        for (int page = 0; page < PAGES; page++) {
            if (stream.equals("items") && !fetch(config.path("url").asString() + "/items/" + page)) {
                continue;
            }
            for (int id = Math.max(done, page * PAGE_SIZE); id < (page + 1) * PAGE_SIZE; id++) {
                print("{'type':'RECORD','stream':'" + stream + "','record':{'id':" + id
                        + (withNote ? ",'note':'n'" : "") + "}}");
            }
            if (!fault.equals("state.sent")) {
                state.withObject("/bookmarks/" + stream).put("done", Math.max(done, (page + 1) * PAGE_SIZE));
                print("{'type':'STATE','value':" + Json.text(state) + "}");
            }
            // Leaves time for a signal.
            Thread.sleep(
                    page == 0 && stream.equals("events") ? config.path("pause").asInt(0) : 0);
        }
    }

    /** Whether the page arrived. A sound tap fails otherwise. */
    private boolean fetch(String url) throws IOException {
        HttpURLConnection connection =
                (HttpURLConnection) URI.create(url).toURL().openConnection();
        int status = connection.getResponseCode();
        try (InputStream body = connection.getInputStream()) {
            return Json.parse(body.readAllBytes()).isArray();
        } catch (IOException | JacksonException e) {
            if (fault.equals("http." + (status == 200 ? "cut-body" : status >= 500 ? "5xx" : status))) {
                return false;
            }
            throw e;
        }
    }
}
