package dev.singer4j.runner;

import dev.singer4j.ConfigException;
import dev.singer4j.cli.Log;
import dev.singer4j.internal.Certificates;
import dev.singer4j.internal.Network;
import dev.singer4j.internal.RateLimits;
import dev.singer4j.internal.Threads;
import dev.singer4j.protocol.Json;
import java.io.IOException;
import java.time.Duration;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import tools.jackson.databind.node.ObjectNode;

/** Delivers a message to a webhook, and tries again while that is busy or out of reach. It never fails the run. */
final class WebhookPost {
    private static final int ATTEMPTS = 5;
    private static final Duration FIRST_WAIT = Duration.ofMillis(250);
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(2);

    private WebhookPost() {}

    static void send(String url, ObjectNode message, Log log) {
        HttpUrl address = HttpUrl.parse(url);
        if (address == null) {
            log.warn("The webhook is not an HTTP URL, so nobody was told.");
            return;
        }
        try {
            deliver(
                    new Request.Builder()
                            .url(address)
                            .post(RequestBody.create(Json.bytes(message), MediaType.get("application/json")))
                            .build(),
                    log);
        } catch (ConfigException e) {
            log.warn("The webhook could not be reached, so nobody was told. " + e.getMessage());
        }
    }

    private static void deliver(Request request, Log log) {
        OkHttpClient http = Network.client()
                .callTimeout(Duration.ofSeconds(10))
                .followRedirects(false)
                .build();
        for (int tries = 1; ; tries++) {
            Duration wait = FIRST_WAIT.multipliedBy(1L << (tries - 1));
            boolean mayPass = true;
            String problem;
            try (Response answer = http.newCall(request).execute()) {
                if (answer.isSuccessful()) {
                    return;
                }
                problem = "answered HTTP " + answer.code();
                mayPass = answer.code() == 408 || answer.code() == 429 || answer.code() >= 500;
                Duration asked = new RateLimits(answer.headers().toMultimap())
                        .askedWait(answer.code())
                        .orElse(wait);
                wait = asked.compareTo(wait) > 0 ? asked : wait;
            } catch (IOException e) {
                Certificates.refuseIfAtFault(e, request.url().host());
                problem = "could not be reached (" + e.getClass().getSimpleName() + ")";
            }
            if (!mayPass || tries == ATTEMPTS || wait.compareTo(LONGEST_WAIT) > 0) {
                log.warn("The webhook " + problem + ", so nobody was told.");
                return;
            }
            Threads.sleep(wait);
        }
    }
}
