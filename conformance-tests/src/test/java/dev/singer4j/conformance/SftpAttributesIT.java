package dev.singer4j.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.sshd.common.config.keys.PublicKeyEntry;
import org.apache.sshd.common.file.virtualfs.VirtualFileSystemFactory;
import org.apache.sshd.common.util.buffer.Buffer;
import org.apache.sshd.server.SshServer;
import org.apache.sshd.server.channel.ChannelSession;
import org.apache.sshd.server.command.Command;
import org.apache.sshd.server.keyprovider.SimpleGeneratorHostKeyProvider;
import org.apache.sshd.sftp.server.SftpSubsystem;
import org.apache.sshd.sftp.server.SftpSubsystemFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An SFTP server may leave out any of a file's attributes. */
class SftpAttributesIT {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"size", "size,permissions,lastModifiedTime"})
    void filesAreReadToTheirEnd(String missing) throws IOException {
        SftpSubsystemFactory sftp = new SftpSubsystemFactory() {
            @Override
            public Command createSubsystem(ChannelSession channel) {
                return new SftpSubsystem(channel, this) {
                    @Override
                    protected void writeAttrs(Buffer buffer, Map<String, ?> attributes) {
                        Map<String, ?> fewer = new HashMap<>(attributes);
                        fewer.keySet().removeAll(List.of(missing.split(",")));
                        super.writeAttrs(buffer, fewer);
                    }
                };
            }
        };
        Path file = Files.createDirectories(folder.resolve("in/sub")).resolve("a.csv.gz");
        // Each part of a gzip has to be read, and this one has a part for each row.
        for (String part : List.of("n\n", "1\n", "2\n")) {
            Files.write(file, RemoteSuite.gzip(part), StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        }
        Files.setLastModifiedTime(file, FileTime.from(1, TimeUnit.DAYS));
        SimpleGeneratorHostKeyProvider hostKeys = new SimpleGeneratorHostKeyProvider();
        try (SshServer server = SshServer.setUpDefaultServer()) {
            server.setHost("127.0.0.1");
            server.setKeyPairProvider(hostKeys);
            server.setPasswordAuthenticator((user, password, session) -> true);
            server.setSubsystemFactories(List.of(sftp));
            server.setFileSystemFactory(new VirtualFileSystemFactory(folder));
            server.start();
            CsvRuns tap = new CsvRuns(folder);
            tap.entry
                    .put("path", "sftp://me:secret@127.0.0.1:" + server.getPort() + "/in")
                    .put(
                            "host_key",
                            PublicKeyEntry.toString(
                                    hostKeys.loadKeys(null).get(0).getPublic()));
            assertThat(tap.sync()).containsExactly("1", "2");
            assertThat(tap.sync()).isEmpty();
            Files.write(file, RemoteSuite.gzip("3\n"), StandardOpenOption.APPEND);
            Files.setLastModifiedTime(file, FileTime.from(1, TimeUnit.DAYS));
            assertThat(tap.sync()).containsExactly("3");
        }
    }
}
