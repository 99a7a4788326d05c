package dev.singer4j.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.sshd.client.future.OpenFuture;
import org.apache.sshd.common.channel.Channel;
import org.apache.sshd.common.config.keys.PublicKeyEntry;
import org.apache.sshd.common.file.virtualfs.VirtualFileSystemFactory;
import org.apache.sshd.common.session.Session;
import org.apache.sshd.common.util.buffer.Buffer;
import org.apache.sshd.server.SshServer;
import org.apache.sshd.server.channel.ChannelSession;
import org.apache.sshd.server.channel.ChannelSessionFactory;
import org.apache.sshd.server.keyprovider.SimpleGeneratorHostKeyProvider;
import org.apache.sshd.sftp.server.SftpSubsystemFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SftpPasswordIT {
    private static final String PASSWORD = "hunter/2@+";

    @TempDir
    Path folder;

    private final SshServer server = SshServer.setUpDefaultServer();
    private final SimpleGeneratorHostKeyProvider hostKeys = new SimpleGeneratorHostKeyProvider();

    @BeforeEach
    void start() throws IOException {
        server.setHost("127.0.0.1");
        server.setKeyPairProvider(hostKeys);
        server.setPasswordAuthenticator(
                (user, password, session) -> user.equals("me@work") && password.equals(PASSWORD));
        server.setSubsystemFactories(List.of(new SftpSubsystemFactory()));
        server.setFileSystemFactory(new VirtualFileSystemFactory(folder));
        server.start();
    }

    @AfterEach
    void stop() throws IOException {
        server.close();
    }

    /** Unlike OpenSSH, many servers spread a reply over several packets. */
    @Test
    void aCutInsideAReplyChangesNoByte() throws IOException {
        server.setChannelFactories(List.of(new ChannelSessionFactory() {
            @Override
            public Channel createChannel(Session session) {
                return new ChannelSession() {
                    @Override
                    public OpenFuture open(long recipient, long window, long packetSize, Buffer buffer) {
                        return super.open(recipient, window, 5000, buffer);
                    }
                };
            }
        }));
        List<String> rows = RemoteSuite.rows("old");
        Files.setLastModifiedTime(
                Executables.write(folder.resolve("a.csv"), RemoteSuite.table(rows)), FileTime.from(1, TimeUnit.DAYS));
        try (CuttingProxy proxy = new CuttingProxy(server.getPort())) {
            proxy.cutAfter(250_000, () -> {});
            CsvRuns tap = new CsvRuns(folder);
            tap.entry
                    .put(
                            "host_key",
                            PublicKeyEntry.toString(
                                    hostKeys.loadKeys(null).get(0).getPublic()))
                    .put("password", PASSWORD)
                    .put("path", "sftp://me@work@127.0.0.1:" + proxy.port() + "/~/a.csv");
            assertThat(tap.sync()).isEqualTo(rows);
            assertThat(proxy.cuts).hasValueGreaterThan(2);
        }
    }

    @Test
    void aPasswordLogsInAndAppearsNowhere() throws IOException {
        Files.setLastModifiedTime(Executables.write(folder.resolve("a.csv"), "n\n1\n"), FileTime.fromMillis(0));
        String place = "@127.0.0.1:" + server.getPort() + "/~/*.csv";
        CsvRuns tap = new CsvRuns(folder, "--debug");
        tap.entry
                .put(
                        "host_key",
                        PublicKeyEntry.toString(hostKeys.loadKeys(null).get(0).getPublic()))
                .put("add_metadata_columns", true)
                .put("path", "sftp://me@work:hunter%2F2@+" + place);
        Result inUrl = tap.run().succeeded();
        assertThat(inUrl.out()).contains("sftp://me@work" + place.replace("*", "a"));

        tap.entry.put("path", "sftp://me@work" + place).put("password", PASSWORD);
        Result inSetting = tap.run().succeeded();
        assertThat(inSetting.records()).isZero();

        tap.entry.put("path", "sftp://me@work:hunter3" + place);
        Result wrong = tap.run();
        assertThat(wrong.err()).contains("refused the login").doesNotContain("again");

        tap.entry.put("path", "sftp://me:" + PASSWORD + place);
        Result unescaped = tap.run();
        assertThat(unescaped.err()).contains("%2F");
        assertThat(List.of(inUrl, inSetting, wrong, unescaped).toString()).doesNotContain("hunter");
    }
}
