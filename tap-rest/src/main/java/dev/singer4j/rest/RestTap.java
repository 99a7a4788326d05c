package dev.singer4j.rest;

import dev.singer4j.config.Config;
import dev.singer4j.config.Setting;
import dev.singer4j.http.RestClient;
import dev.singer4j.protocol.Json;
import dev.singer4j.tap.Tap;
import dev.singer4j.tap.TapContext;
import dev.singer4j.tap.TapStream;
import java.util.List;
import java.util.Map;

/** Reads any JSON API, as described in the vocabulary of dlt's {@code rest_api} source. */
public final class RestTap extends Tap {
    private static final Setting<Config> CLIENT = Setting.group(
                    "client", "What all requests share.", ClientSettings.ALL)
            .required();
    private static final Setting<List<Config>> RESOURCES = Setting.listOf(
                    "resources",
                    "The streams. A text is both a name and a path.",
                    Setting.group("resource", "One stream.", ResourceSettings.ALL)
                            .expanding(value -> value.isString() ? Json.object().set("name", value) : value))
            .required();
    private static final Setting<Config> DEFAULTS = Setting.group(
                    "resource_defaults", "Any of those, for the resources that do not set it.", ResourceSettings.ALL)
            .withDefault(Map.of())
            .withoutMembersListed();

    public RestTap() {
        super("tap-rest", "Reads any JSON API from configuration.", List.of(CLIENT, RESOURCES, DEFAULTS));
    }

    public static void main(String[] args) {
        RestClient.prepare();
        new RestTap().launch(args);
    }

    @Override
    protected boolean readsVariables() {
        return true;
    }

    @Override
    protected List<TapStream> streams(TapContext context) {
        Config client = context.get(CLIENT);
        List<Resource> resources = context.get(RESOURCES).stream()
                .map(own -> new Resource(own, context.get(DEFAULTS), client))
                .toList();
        Resources built = new Resources(resources, ClientSettings.open(client, context), context);
        return resources.stream().filter(Resource::selected).map(built::stream).toList();
    }
}
