package dev.singer4j.orders.shop;

import dev.singer4j.config.Config;
import dev.singer4j.config.Setting;
import dev.singer4j.protocol.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The failures that the shop plays. Each strikes every Nth listing request, so a run is repeatable. */
final class Faults {
    private static final Setting<Integer> RATE_LIMIT = every("rate_limit_every", "Answer every Nth request with 429.");
    private static final Setting<Integer> SERVER_ERROR =
            every("server_error_every", "Answer every Nth request with 503.");
    private static final Setting<Integer> CUT_BODY = every("cut_body_every", "Cut every Nth answer short.");
    private static final Setting<Integer> TOKEN_EXPIRY =
            every("token_expires_after", "Refuse a token after N requests; `POST /token` gives a new one.");

    static final Setting<Config> SETTING = Setting.group(
                    "faults",
                    "Failures to play; `true` turns on some of each.",
                    List.of(RATE_LIMIT, SERVER_ERROR, CUT_BODY, TOKEN_EXPIRY))
            .expanding(value -> !value.isBoolean()
                    ? value
                    : value.booleanValue()
                            ? Json.object()
                                    .put(RATE_LIMIT.key(), 5)
                                    .put(SERVER_ERROR.key(), 7)
                                    .put(CUT_BODY.key(), 3)
                                    .put(TOKEN_EXPIRY.key(), 4)
                            : Json.object())
            .withDefault(false);

    private final Config config;
    private final Map<String, Integer> tokenUses = new HashMap<>(Map.of(Shop.TOKEN, 0));
    private long requests;

    Faults(Config config) {
        this.config = config;
    }

    private static Setting<Integer> every(String key, String description) {
        return Setting.integer(key, description, 0, Integer.MAX_VALUE).withDefault(0);
    }

    String newToken() {
        String token = "session-token-" + tokenUses.size();
        tokenUses.put(token, 0);
        return token;
    }

    /** Counts a request, and returns the status that it gets. */
    int admit(String token) {
        int lifetime = config.get(TOKEN_EXPIRY);
        if (!tokenUses.containsKey(token) || (lifetime > 0 && tokenUses.merge(token, 1, Integer::sum) > lifetime)) {
            return 401;
        }
        requests++;
        return strikes(RATE_LIMIT) ? 429 : strikes(SERVER_ERROR) ? 503 : 200;
    }

    boolean cutsBody() {
        return strikes(CUT_BODY);
    }

    private boolean strikes(Setting<Integer> fault) {
        return config.get(fault) > 0 && requests % config.get(fault) == 0;
    }
}
