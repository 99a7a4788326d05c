package dev.singer4j.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import tools.jackson.databind.node.ObjectNode;

/** The server is on this machine, so its files are written directly. */
@EnabledIfEnvironmentVariable(
        named = SftpIT.VARIABLE,
        matches = ".+",
        disabledReason = "No SFTP server is configured; .ci/openssh starts one")
class SftpIT extends RemoteSuite {
    static final String VARIABLE = "SINGER_TEST_SFTP";

    private final URI server = URI.create(System.getenv(VARIABLE));
    private final Path keys = Path.of(System.getenv(VARIABLE + "_KEYS"));
    private final AtomicLong clock = new AtomicLong(1_700_000_000);

    @Override
    int serverPort() {
        return server.getPort();
    }

    @Override
    String root() {
        return "sftp://" + server.getUserInfo() + "@127.0.0.1:" + proxy.port() + file("") + "/";
    }

    private Path file(String name) {
        return folder.resolve("served").resolve(name).normalize();
    }

    private String key(String name) throws IOException {
        return Files.readString(keys.resolve(name));
    }

    @Override
    void logIn(ObjectNode entry) throws IOException {
        entry.put("private_key_file", keys.resolve("user_ed25519").toString()).put("host_key", key("host_ed25519.pub"));
    }

    /** A time in the past spares the tap its wait for the file to settle. */
    @Override
    void put(String name, byte[] bytes) throws IOException {
        Files.createDirectories(file(name).getParent());
        Files.write(file(name), bytes);
        Files.setLastModifiedTime(file(name), FileTime.from(clock.incrementAndGet(), TimeUnit.SECONDS));
    }

    @Override
    void move(String from, String to) throws IOException {
        Files.move(file(from), file(to));
    }

    @Test
    void aRenamedFileIsNotSentAgain() throws IOException {
        put("log.csv", "n\n1\n");
        tap.sync();
        move("log.csv", "log.1.csv");
        put("log.csv", "n\n2\n");
        assertThat(tap.sync()).containsExactly("2");
    }

    @Test
    void rowsThatAreAddedDuringADownloadAreLeftForTheNextRun() {
        put("a.csv", table(rows("old")));
        proxy.cutAfter(700_000, () -> {
            put("a.csv", table(rows("old")) + "-1,more\n");
            proxy.mend();
        });
        assertThat(tap.sync()).isEqualTo(rows("old"));
        assertThat(tap.sync()).containsExactly("-1,more");
    }

    @Test
    void aFileThatHasJustArrivedIsDownloadedOnce() throws IOException {
        put("a.csv", table(rows("old")));
        Files.setLastModifiedTime(file("a.csv"), FileTime.from(Instant.now()));
        assertThat(tap.sync()).isEqualTo(rows("old"));
        assertThat(tap.sync()).isEmpty();
        assertThat(proxy.bytesBack.get()).isLessThan(Files.size(file("a.csv")) * 11 / 10);
    }

    /** With a server's clock ahead of ours, nothing says when a file's time has settled. */
    @Test
    void aTimeThatCannotBeReliedOnHidesNoChange() throws IOException {
        FileTime ahead = FileTime.from(Instant.now().plusSeconds(3600));
        put("a.csv", table(rows("old")));
        Files.setLastModifiedTime(file("a.csv"), ahead);
        proxy.cutAfter(700_000, () -> {
            put("a.csv", table(rows("new")));
            assertThat(file("a.csv").toFile().setLastModified(ahead.toMillis())).isTrue();
            proxy.mend();
        });
        assertThat(tap.sync()).isEqualTo(rows("new"));
    }

    /** The file is rewritten early in its download, on a server whose clock is an hour slow. */
    @Test
    void aChangeInTheSecondOfAReadIsNotMissed() throws IOException {
        Instant written = Instant.now().minusSeconds(3600).truncatedTo(ChronoUnit.SECONDS);
        put("a.csv", table(rows("old")));
        Files.setLastModifiedTime(file("a.csv"), FileTime.from(written));
        // The server's clock starts with the first connection.
        proxy.cutAfter(0, () -> {
            Instant start = Instant.now();
            proxy.cutAfter(300_000, () -> {
                Instant now =
                        written.plus(Duration.between(start, Instant.now()).dividedBy(2));
                put("a.csv", table(rows("new")));
                assertThat(file("a.csv").toFile().setLastModified(now.toEpochMilli()))
                        .isTrue();
                proxy.mend();
            });
        });
        assertThat(tap.sync()).isEqualTo(rows("new"));
    }

    @Test
    void aServerWithoutTimesHidesNoChange() throws IOException {
        tap.entry.putArray("keys").add("n");
        for (String value : List.of("1", "2")) {
            put("a.csv", "n\n" + value + "\n");
            Files.setLastModifiedTime(file("a.csv"), FileTime.fromMillis(0));
            assertThat(tap.sync()).containsExactly(value);
        }
    }

    @Test
    void linksAreFollowedButNotInCircles() throws IOException {
        put("../outside/a.csv", "n\n1\n");
        Files.createDirectory(file(""));
        Files.createSymbolicLink(file("linked"), file("../outside"));
        Files.createSymbolicLink(file("broken.csv"), file("nowhere"));
        assertThat(tap.sync()).containsExactly("1");
        Files.createSymbolicLink(file("loop"), file(""));
        tap.run().failedNaming("loop", "link");
    }

    @Test
    void onlyATrustedHostIsLoggedInTo() throws IOException {
        put("a.csv", "n\n1\n");
        tap.entry.put("host_key", key("host_rsa.pub"));
        tap.run().succeeded();
        tap.entry.put("host_key", key("user_ed25519.pub"));
        tap.run().failedNaming("SHA256:", "'host_key'", "impostor");

        Path known = folder.resolve("known_hosts");
        String host = "[127.0.0.1]:" + proxy.port() + " ";
        tap.entry.put("known_hosts", known.toString()).remove("host_key");
        tap.run().failedNaming("SHA256:", "is not in " + known);
        assertThat(known).doesNotExist();
        Files.writeString(known, host + key("user_ed25519.pub"));
        tap.run().failedNaming("impostor");
        Files.writeString(known, "@revoked " + host + key("host_ed25519.pub"));
        tap.run().failedNaming("host key");
        Files.writeString(known, host + key("host_ed25519.pub"));
        Executables.shell(folder, "ssh-keygen -H -f known_hosts").succeeded();
        tap.run().succeeded();

        tap.entry.remove("known_hosts");
        Executables.shell(folder, "SINGER_JAVA_OPTS=-Duser.home=. tap-csv --config " + tap.config())
                .failedNaming("is not in ./.ssh/known_hosts");
    }

    @Test
    void keysOfEachKindLogIn() throws IOException {
        put("a.csv", "n\n1\n");
        tap.entry.put("private_key", key("user_rsa")).remove("private_key_file");
        assertThat(tap.sync()).containsExactly("1");
        tap.entry.put("private_key", key("user_locked"));
        tap.run().failedNaming("'private_key_passphrase'");
        tap.entry.put("private_key_passphrase", "wrong");
        tap.run().failedNaming("'private_key_passphrase'");
        tap.entry.put("private_key_passphrase", "test-passphrase");
        tap.run().succeeded();
        tap.entry.put("private_key", key("host_ed25519"));
        tap.run().failedNaming("refused the login");
        tap.entry.put("private_key", "nonsense");
        tap.run().failedNaming("private key", "format");
    }
}
