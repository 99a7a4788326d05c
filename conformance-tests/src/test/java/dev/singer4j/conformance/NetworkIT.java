package dev.singer4j.conformance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.tomakehurst.wiremock.WireMockServer;
import com.github.tomakehurst.wiremock.client.WireMock;
import com.github.tomakehurst.wiremock.core.WireMockConfiguration;
import dev.singer4j.internal.Threads;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The proxies and CA files of the environment. Every server and proxy is on loopback, and started here. */
class NetworkIT {
    private static final String LOGIN = "Basic " + Base64.getEncoder().encodeToString("me:hush@1".getBytes(UTF_8));

    @AutoClose
    private final ScriptedApi api = new ScriptedApi();

    @AutoClose
    private final ScriptedApi proxy = new ScriptedApi();

    @TempDir
    Path folder;

    private List<Integer> read(String variables) {
        return ScriptedApi.ids(Executables.shell(folder, variables + " tap-rest --config tap.json"));
    }

    private static String withLogin(String url) {
        return url.replace("//", "//me:hush%401@");
    }

    @Test
    void aTapGoesThroughTheProxyUnlessItsHostIsExempt() {
        api.config(folder, "", "'a'");
        api.answerInTurn("[{'id':1}]");
        proxy.answer(call -> LOGIN.equals(call.headers().getFirst("Proxy-Authorization")) ? "[{'id':2}]" : "407");
        String proxied = "HTTP_PROXY=" + withLogin(proxy.base());
        assertThat(read(proxied + " NO_PROXY=.example.com,10.0.0.0/8,127.0.0.1:1"))
                .containsExactly(2);
        assertThat(proxy.calls.get(0).uri()).hasToString(api.base() + "/a");
        assertThat(read(proxied + " no_proxy='localhost, 127.0.0.0/8'")).containsExactly(1);
        assertThat(api.calls.get(0).headers()).doesNotContainKey("Proxy-authorization");
        Executables.shell(folder, "http_proxy=" + proxy.base() + " tap-rest --config tap.json")
                .failedNaming("407", "http_proxy");
        Executables.shell(folder, proxied + " tap-orders-sim").succeeded();
        assertThat(proxy.calls).hasSize(2);
    }

    @Test
    void aBucketAndTheWebhookGoThroughItAndABusyWebhookIsTriedAgain() {
        proxy.answer(
                call -> !call.uri().getPath().equals("/hook") ? "403" : posts() < 3 ? "429 <Retry-After=0>" : "200");
        try (SqliteStore store = new SqliteStore(folder)) {
            RunnerSuite.project(
                    store,
                    "tap: tap-csv, webhook: '" + api.base() + "/hook', tap_config: {endpoint: '" + api.base()
                            + "', aws_access_key_id: me, aws_secret_access_key: hush, files: [{entity: a, path: 's3://bucket/a.csv'}]}",
                    "{}");
            assertThat(store.shell("HTTP_PROXY=" + proxy.base() + " singer run").err())
                    .contains("status 403")
                    .doesNotContain("nobody was told");
        }
        assertThat(posts()).isEqualTo(3);
        assertThat(api.calls).isEmpty();
    }

    private long posts() {
        return proxy.calls.stream().filter(call -> call.method().equals("POST")).count();
    }

    @Test
    void aPrivateAuthorityIsTrustedThroughATunnel() throws IOException {
        Executables.shell(folder, """
                        keytool() { "$JAVA_HOME/bin/keytool" -keystore server.p12 -storepass password -alias server "$@"; }
                        keytool -genkeypair -keyalg EC -dname CN=test -ext san=ip:127.0.0.1 && keytool -exportcert -rfc >ca.pem
                        """).succeeded();
        WireMockServer secure = new WireMockServer(WireMockConfiguration.options()
                .httpDisabled(true)
                .dynamicHttpsPort()
                .bindAddress("127.0.0.1")
                .keystorePath(folder.resolve("server.p12").toString())
                .keystoreType("PKCS12"));
        secure.start();
        try (ServerSocket tunnel = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            secure.stubFor(WireMock.get("/a").willReturn(MockApi.body("[{'id':1}]")));
            Executables.write(
                    folder.resolve("tap.json"),
                    "{\"client\":{\"base_url\":\"https://127.0.0.1:" + secure.httpsPort()
                            + "\"},\"resources\":[\"a\"]}");
            Executables.shell(folder, "SSL_CERT_FILE=gone.pem tap-rest --config tap.json")
                    .failedNaming("not trusted", "SSL_CERT_FILE names no");
            assertThat(read("SSL_CERT_FILE=ca.pem")).containsExactly(1);
            List<String> head = new CopyOnWriteArrayList<>();
            Threads.start("tunnel", () -> tunnelOnce(tunnel, secure.httpsPort(), head));
            assertThat(read("REQUESTS_CA_BUNDLE=ca.pem HTTPS_PROXY="
                            + withLogin("http://127.0.0.1:" + tunnel.getLocalPort())))
                    .containsExactly(1);
            assertThat(head)
                    .contains("CONNECT 127.0.0.1:" + secure.httpsPort() + " HTTP/1.1", "Proxy-Authorization: " + LOGIN);
        } finally {
            secure.stop();
        }
    }

    private static void tunnelOnce(ServerSocket tunnel, int port, List<String> head) {
        try (Socket client = tunnel.accept();
                Socket server = new Socket(InetAddress.getLoopbackAddress(), port)) {
            new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8))
                    .lines()
                    .takeWhile(line -> !line.isEmpty())
                    .forEach(head::add);
            client.getOutputStream().write("HTTP/1.1 200 OK\r\n\r\n".getBytes(UTF_8));
            Threads.start("tunnel", () -> copy(server, client));
            copy(client, server);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void copy(Socket from, Socket to) {
        try {
            from.getInputStream().transferTo(to.getOutputStream());
        } catch (IOException e) {
            // One side has hung up.
        }
    }
}
