package dev.singer4j.internal;

import okhttp3.OkHttpClient;

/** Makes every HTTP client, so that all of them use the proxies and certificate authorities that the environment names. */
public final class Network {
    private Network() {}

    /** {@code bundleVariables} name CA files for this client alone. */
    public static OkHttpClient.Builder client(String... bundleVariables) {
        OkHttpClient.Builder builder = new OkHttpClient.Builder();
        new Proxies(System.getenv()).install(builder);
        new Certificates(System.getenv(), bundleVariables).install(builder);
        return builder;
    }
}
