package dev.singer4j.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.singer4j.ConfigException;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import okhttp3.OkHttpClient;
import org.jspecify.annotations.Nullable;

/** Trusts the authorities in the environment's CA files besides Java's own, and tells a bad certificate from a broken connection. */
public final class Certificates {
    private static final List<String> VARIABLES =
            List.of("SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE");
    private static final Pattern PEM = Pattern.compile("-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----");

    /** Each variable that is set, with its paths. */
    private final Map<String, String> bundles = new LinkedHashMap<>();

    private final List<String> unusable = new ArrayList<>();
    private @Nullable KeyStore authorities;

    Certificates(Map<String, String> environment, String... moreVariables) {
        Stream.concat(VARIABLES.stream(), Stream.of(moreVariables))
                .forEach(variable -> bundles.put(variable, environment.getOrDefault(variable, "")));
        bundles.values().removeIf(String::isBlank);
    }

    /** Throws if the failure of an OkHttp call lies with the host's certificate, which no further try will mend. */
    public static void refuseIfAtFault(IOException failure, String host) {
        if (failure instanceof SSLPeerUnverifiedException) {
            throw new ConfigException(
                    "The certificate of " + host + " is for another name; check the address.", failure);
        }
        if (failure instanceof SSLHandshakeException && failure.getCause() instanceof CertificateException cause) {
            throw new ConfigException(
                    "The certificate of " + host + " is not trusted"
                            + (cause instanceof UnusableBundle
                                    ? ", and " + cause.getMessage()
                                            + " names no readable PEM certificate; check that path."
                                    : "; check that it has not expired, and name its issuer's PEM file in SSL_CERT_FILE or add it to Java's trust store."),
                    failure);
        }
    }

    void install(OkHttpClient.Builder builder) {
        if (bundles.isEmpty()) {
            return;
        }
        try {
            X509TrustManager trust = new Trust(trusting(null));
            SSLContext tls = SSLContext.getInstance("TLS");
            tls.init(null, new TrustManager[] {trust}, null);
            builder.sslSocketFactory(tls.getSocketFactory(), trust);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private static X509TrustManager trusting(@Nullable KeyStore store) throws GeneralSecurityException {
        TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        factory.init(store);
        return (X509TrustManager) factory.getTrustManagers()[0];
    }

    /** The files are read only when Java's own authorities do not do, so most runs neither wait for them nor need them. */
    private synchronized KeyStore authorities() throws GeneralSecurityException, IOException {
        if (authorities == null) {
            KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
            store.load(null, null);
            for (Map.Entry<String, String> bundle : bundles.entrySet()) {
                int before = store.size();
                for (String path : bundle.getValue().split(File.pathSeparator, -1)) {
                    add(Path.of(path), store);
                }
                if (store.size() == before) {
                    unusable.add(bundle.getKey());
                }
            }
            authorities = store;
        }
        return authorities;
    }

    private static void add(Path place, KeyStore store) throws GeneralSecurityException, IOException {
        if (place.toString().isEmpty() || !Files.isReadable(place)) {
            return;
        }
        try (Stream<Path> files = Files.isDirectory(place) ? Files.list(place) : Stream.of(place)) {
            for (Path file :
                    files.filter(Files::isRegularFile).filter(Files::isReadable).toList()) {
                for (MatchResult block : PEM.matcher(Files.readString(file, ISO_8859_1))
                        .results()
                        .toList()) {
                    try {
                        store.setCertificateEntry(
                                String.valueOf(store.size()),
                                CertificateFactory.getInstance("X.509")
                                        .generateCertificate(new ByteArrayInputStream(
                                                block.group().getBytes(ISO_8859_1))));
                    } catch (CertificateException e) {
                        // A bundle may hold a kind that Java cannot read, which must not cost the others.
                    }
                }
            }
        }
    }

    private static final class UnusableBundle extends CertificateException {
        UnusableBundle(String variable) {
            super(variable);
        }
    }

    private final class Trust implements X509TrustManager {
        private final X509TrustManager java;

        Trust(X509TrustManager java) {
            this.java = java;
        }

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String kind) throws CertificateException {
            try {
                java.checkServerTrusted(chain, kind);
            } catch (CertificateException unknown) {
                if (!isTrustedByBundles(chain, kind)) {
                    throw unusable.isEmpty() ? unknown : new UnusableBundle(unusable.get(0));
                }
            }
        }

        private boolean isTrustedByBundles(X509Certificate[] chain, String kind) {
            try {
                KeyStore store = authorities();
                if (store.size() > 0) {
                    trusting(store).checkServerTrusted(chain, kind);
                }
                return store.size() > 0;
            } catch (GeneralSecurityException | IOException e) {
                return false;
            }
        }

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String kind) throws CertificateException {
            java.checkClientTrusted(chain, kind);
        }

        @Override
        public X509Certificate[] getAcceptedIssuers() {
            return java.getAcceptedIssuers();
        }
    }
}
