package dev.singer4j.postgres;

import dev.singer4j.ExternalException;
import dev.singer4j.config.Config;
import dev.singer4j.config.Setting;
import dev.singer4j.internal.Home;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;

/** The TLS options of one connection. Certificates given as text are in private files until it is closed. */
final class Tls implements AutoCloseable {
    private static final List<String> MODES =
            List.of("disable", "allow", "prefer", "require", "verify-ca", "verify-full");

    private static final Setting<Boolean> ENABLE = Setting.flag(
            "ssl_enable", "Require TLS, as `ssl_mode` says. With neither, TLS is used if the server offers it.");
    private static final Setting<String> MODE = Setting.text("ssl_mode", "One of " + String.join(", ", MODES) + ".")
            .withDefault("verify-full")
            .map(Tls::mode);
    private static final Setting<String> AUTHORITY =
            Setting.text("ssl_certificate_authority", "The CA certificate: a file, or PEM text.");
    private static final Setting<Boolean> CLIENT_ENABLE = Setting.flag(
                    "ssl_client_certificate_enable", "Send the client certificate, if one is given.")
            .withDefault(true);
    private static final Setting<String> CLIENT_CERTIFICATE =
            Setting.text("ssl_client_certificate", "The client certificate: a file, or PEM text.");
    private static final Setting<String> CLIENT_KEY = Setting.text(
                    "ssl_client_private_key", "Its PKCS#8 key: a file, or PEM text.")
            .secret();

    static final List<Setting<?>> SETTINGS =
            List.of(ENABLE, MODE, AUTHORITY, CLIENT_ENABLE, CLIENT_CERTIFICATE, CLIENT_KEY);

    private final Config config;
    private final List<Path> files = new ArrayList<>();

    Tls(Config config) {
        this.config = config;
    }

    private static String mode(String word) {
        if (!MODES.contains(word)) {
            throw new IllegalArgumentException("must be one of " + String.join(", ", MODES));
        }
        return word;
    }

    Properties options() {
        Properties options = new Properties();
        if (config.find(ENABLE)
                .orElse(config.given(MODE).isPresent()
                        || config.given(AUTHORITY).isPresent()
                        || config.given(CLIENT_CERTIFICATE).isPresent())) {
            options.setProperty("sslmode", config.get(MODE));
            config.find(AUTHORITY).ifPresent(value -> options.setProperty("sslrootcert", file(value)));
            if (config.get(CLIENT_ENABLE)) {
                config.find(CLIENT_CERTIFICATE).ifPresent(value -> options.setProperty("sslcert", file(value)));
                config.find(CLIENT_KEY).ifPresent(value -> options.setProperty("sslkey", file(value)));
            }
        }
        return options;
    }

    private String file(String pathOrText) {
        if (!pathOrText.contains("-----BEGIN")) {
            return Home.expand(pathOrText);
        }
        try {
            // A temporary file is readable by its owner alone.
            Path file = Files.createTempFile("singer4j", ".pem");
            files.add(file);
            return Files.writeString(file, pathOrText).toString();
        } catch (IOException e) {
            throw ExternalException.of("write a certificate to a temporary file", e);
        }
    }

    @Override
    public void close() {
        for (Path file : files) {
            try {
                Files.delete(file);
            } catch (IOException e) {
                throw ExternalException.of("remove " + file, e);
            }
        }
    }
}
