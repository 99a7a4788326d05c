package dev.singer4j.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.apache.sshd.common.config.keys.PublicKeyEntry;
import org.apache.sshd.common.file.virtualfs.VirtualFileSystemFactory;
import org.apache.sshd.server.SshServer;
import org.apache.sshd.server.keyprovider.SimpleGeneratorHostKeyProvider;
import org.apache.sshd.sftp.server.SftpSubsystemFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SftpPasswordIT {
    private static final String PASSWORD = "hunter/2@+";

    @TempDir
    Path folder;

    @Test
    void aPasswordLogsInAndAppearsNowhere() throws IOException {
        Files.setLastModifiedTime(Executables.write(folder.resolve("a.csv"), "n\n1\n"), FileTime.fromMillis(0));
        try (SshServer server = SshServer.setUpDefaultServer()) {
            SimpleGeneratorHostKeyProvider hostKeys = new SimpleGeneratorHostKeyProvider();
            server.setHost("127.0.0.1");
            server.setKeyPairProvider(hostKeys);
            server.setPasswordAuthenticator(
                    (user, password, session) -> user.equals("me@work") && password.equals(PASSWORD));
            server.setSubsystemFactories(List.of(new SftpSubsystemFactory()));
            server.setFileSystemFactory(new VirtualFileSystemFactory(folder));
            server.start();
            String place = "@127.0.0.1:" + server.getPort() + "/~/*.csv";
            CsvRuns tap = new CsvRuns(folder, "--debug");
            tap.entry
                    .put(
                            "host_key",
                            PublicKeyEntry.toString(
                                    hostKeys.loadKeys(null).get(0).getPublic()))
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
}
