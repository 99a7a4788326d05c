package dev.singer4j.conformance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.singer4j.protocol.Json;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;
import software.amazon.awssdk.identity.spi.AwsCredentialsIdentity;
import software.amazon.awssdk.utils.http.SdkHttpUtils;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

@EnabledIfEnvironmentVariable(
        named = S3IT.VARIABLE,
        matches = ".+",
        disabledReason = "No S3 server is configured; .ci/seaweedfs starts one")
class S3IT extends RemoteSuite {
    static final String VARIABLE = "SINGER_TEST_S3";

    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private final String prefix = "test/" + UUID.randomUUID() + "/";

    @Override
    int serverPort() {
        return URI.create(System.getenv(VARIABLE)).getPort();
    }

    @Override
    String root() {
        return "s3://" + prefix;
    }

    @Override
    void logIn(ObjectNode entry) {
        entry.put("endpoint", "http://127.0.0.1:" + proxy.port())
                .put("region", "us-east-1")
                .put("aws_access_key_id", "test-key")
                .put("aws_secret_access_key", "test-secret");
    }

    private byte[] send(SdkHttpMethod method, String name, byte[] body) throws IOException {
        URI url = URI.create(System.getenv(VARIABLE) + "/" + SdkHttpUtils.urlEncodeIgnoreSlashes(prefix + name));
        HttpRequest.Builder request =
                HttpRequest.newBuilder(url).method(method.name(), HttpRequest.BodyPublishers.ofByteArray(body));
        AwsV4HttpSigner.create()
                .sign(signing -> signing.identity(AwsCredentialsIdentity.create("test-key", "test-secret"))
                        .request(
                                SdkHttpRequest.builder().method(method).uri(url).build())
                        .payload(() -> new ByteArrayInputStream(body))
                        .putProperty(AwsV4HttpSigner.SERVICE_SIGNING_NAME, "s3")
                        .putProperty(AwsV4HttpSigner.REGION_NAME, "us-east-1")
                        .putProperty(AwsV4HttpSigner.DOUBLE_URL_ENCODE, false))
                .request()
                .forEachHeader((header, values) -> {
                    if (!header.equals("Host")) {
                        request.header(header, values.get(0));
                    }
                });
        HttpResponse<byte[]> answer = HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofByteArray())
                .join();
        assertThat(answer.statusCode()).as(new String(answer.body(), UTF_8)).isLessThan(300);
        return answer.body();
    }

    @Override
    void put(String name, byte[] bytes) throws IOException {
        send(SdkHttpMethod.PUT, name, bytes);
    }

    @Override
    void move(String from, String to) throws IOException {
        put(to, send(SdkHttpMethod.GET, from, new byte[0]));
        send(SdkHttpMethod.DELETE, from, new byte[0]);
    }

    @Test
    void anObjectWithTheBytesOfOneThatHasGoneNeedsAChoice() throws IOException {
        put("a.csv", "n\n1\n");
        tap.sync();
        JsonNode before = tap.state;
        move("a.csv", "b.csv");
        tap.run().failedNaming("a.csv", "b.csv", "'on_move'");
        tap.entry.put("on_move", "skip");
        assertThat(tap.sync()).isEmpty();
        put("b.csv", "n\n1\n2\n");
        put("c.csv", "n\n1\n");
        assertThat(tap.sync()).containsExactly("2", "1");
        tap.state = before;
        tap.entry.put("on_move", "append");
        assertThat(tap.sync()).containsExactly("1", "2", "1");
    }

    @Test
    void credentialsComeFromTheEnvironmentOrAProfile() {
        put("a.csv", "n\n1\n");
        tap.entry.remove(List.of("aws_access_key_id", "aws_secret_access_key"));
        String run = "AWS_CONFIG_FILE=config AWS_SHARED_CREDENTIALS_FILE=credentials tap-csv --config " + tap.config();
        String variables = "AWS_ACCESS_KEY_ID=test-key AWS_SECRET_ACCESS_KEY=";
        Executables.shell(folder, run).failedNaming("403", "no credentials were found");
        assertThat(Executables.shell(folder, variables + "test-secret " + run)
                        .succeeded()
                        .records())
                .isOne();
        Executables.write(
                folder.resolve("credentials"),
                "[work]\naws_access_key_id = test-key\naws_secret_access_key = test-secret\n");
        tap.entry.put("aws_profile", "work");
        tap.config();
        assertThat(Executables.shell(folder, variables + "other " + run)
                        .succeeded()
                        .records())
                .isOne();
    }

    @Test
    void refusalsNameTheirCauseAndNoSecret() {
        put("a.csv", "n\n1\n");
        assertThat(tap.run().succeeded().out()).doesNotContain("test-key", "test-secret");
        tap.entry.put("path", "s3://absent/a.csv");
        tap.state = Json.object();
        tap.run().failedNaming("s3://absent/a.csv", "NoSuchBucket");
        tap.entry.put("path", root() + "a.csv").put("aws_secret_access_key", "wrong-secret");
        assertThat(tap.run()
                        .failedNaming("SignatureDoesNotMatch", "credentials")
                        .err())
                .doesNotContain("wrong-secret");
        tap.entry.put("path", "s3://key:url-secret@test/a.csv");
        assertThat(tap.run().failedNaming("s3://BUCKET/KEY").err()).doesNotContain("url-secret");
    }
}
