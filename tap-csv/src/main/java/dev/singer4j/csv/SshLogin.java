package dev.singer4j.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.jcraft.jsch.Identity;
import com.jcraft.jsch.JSch;
import com.jcraft.jsch.JSchAlgoNegoFailException;
import com.jcraft.jsch.JSchException;
import com.jcraft.jsch.JSchHostKeyException;
import com.jcraft.jsch.JSchUnknownHostKeyException;
import com.jcraft.jsch.Session;
import dev.singer4j.ConfigException;
import dev.singer4j.ExternalException;
import dev.singer4j.config.Config;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Logs in to an SSH server, once its key has proved to be the one that is trusted. */
final class SshLogin {
    private static final String PINNED = "pinned";
    private static final int TIMEOUT_MILLIS = 30_000;

    final Location location;

    private final Source source;
    private final JSch client = new JSch();
    private final Optional<String> password;

    SshLogin(Source source) {
        this.source = source;
        location = source.location();
        password = location.password().or(() -> source.find(RemoteSettings.PASSWORD));
        Config level = source.levelWith(RemoteSettings.PRIVATE_KEY, RemoteSettings.PRIVATE_KEY_FILE);
        Optional<byte[]> key = level.find(RemoteSettings.PRIVATE_KEY)
                .map(text -> (text.replace("\\n", "\n").strip() + "\n").getBytes(UTF_8))
                .or(() -> level.find(RemoteSettings.PRIVATE_KEY_FILE).map(file -> read(file, "private_key_file")));
        if (key.isEmpty() && password.isEmpty()) {
            throw new ConfigException("There is nothing to log in to " + location
                    + " with; set 'private_key_file', 'private_key' or 'password'.");
        }
        key.ifPresent(this::useKey);
        trustHosts();
    }

    private void useKey(byte[] key) {
        byte[] passphrase = source.find(RemoteSettings.PASSPHRASE)
                .map(text -> text.getBytes(UTF_8))
                .orElse(null);
        boolean usable;
        try {
            client.addIdentity("key", key, null, null);
            Identity identity = client.getIdentityRepository().getIdentities().get(0);
            usable = !identity.isEncrypted() || (passphrase != null && identity.setPassphrase(passphrase));
        } catch (JSchException e) {
            // The library's message may quote the key.
            throw new ConfigException("The private key for " + location + " is not in OpenSSH, PEM or PuTTY format.");
        }
        if (!usable) {
            throw new ConfigException(
                    "The private key for " + location + " is locked; check 'private_key_passphrase'.");
        }
    }

    /** The library is given the file's bytes, so that it never writes to it. */
    private void trustHosts() {
        Path file = source.get(RemoteSettings.KNOWN_HOSTS);
        byte[] lines = pinnedKey()
                .map(key -> (PINNED + " " + key + "\n").getBytes(UTF_8))
                .orElseGet(() -> Files.exists(file) ? read(file, "known_hosts") : new byte[0]);
        try {
            client.setKnownHosts(new ByteArrayInputStream(lines));
        } catch (JSchException e) {
            throw new ConfigException("A key in " + trusted() + " is damaged; copy it again.", e);
        }
    }

    private Optional<String> pinnedKey() {
        return source.levelWith(RemoteSettings.HOST_KEY, RemoteSettings.KNOWN_HOSTS)
                .find(RemoteSettings.HOST_KEY);
    }

    private String trusted() {
        return pinnedKey().isPresent()
                ? "'host_key'"
                : source.get(RemoteSettings.KNOWN_HOSTS).toString();
    }

    private static byte[] read(Path file, String setting) {
        try {
            return Files.readAllBytes(file);
        } catch (IOException e) {
            throw ExternalException.of("read the '" + setting + "' " + file, e);
        }
    }

    Session connect() throws IOException {
        Session session = null;
        try {
            session = client.getSession(location.user(), location.host().replaceAll("[\\[\\]]", ""), location.port());
            session.setConfig("StrictHostKeyChecking", "yes");
            session.setConfig("PreferredAuthentications", "publickey,password,keyboard-interactive");
            session.setConfig("NumberOfPasswordPrompts", "1");
            session.setDaemonThread(true);
            session.setServerAliveInterval(TIMEOUT_MILLIS);
            if (pinnedKey().isPresent()) {
                session.setHostKeyAlias(PINNED);
            }
            if (password.isPresent()) {
                session.setPassword(password.get().getBytes(UTF_8));
            }
            session.connect(TIMEOUT_MILLIS);
            return session;
        } catch (JSchHostKeyException e) {
            throw untrusted(requireNonNull(session), e);
        } catch (JSchAlgoNegoFailException e) {
            throw new ConfigException(
                    location.host() + " offers no safe choice for " + e.getAlgorithmName() + ", only "
                            + e.getServerProposal() + "; have its SSH server updated.",
                    e);
        } catch (JSchException e) {
            // Further tries of a wrong password could lock the account.
            if (String.valueOf(e.getMessage()).matches("(?s).*(Auth fail|Auth cancel|authentication failures).*")) {
                throw new ConfigException(
                        location.host() + " refused the login of '" + location.user()
                                + "'; check the password or the key.",
                        e);
            }
            throw new IOException(
                    e.getCause() instanceof IOException cause
                            ? cause.toString().replaceFirst("^[\\w.]*\\.", "")
                            : e.getMessage(),
                    e);
        }
    }

    private ConfigException untrusted(Session session, JSchHostKeyException cause) {
        String offered = "The " + session.getHostKey().getType() + " host key of " + location.host() + " (port "
                + location.port() + "), " + session.getHostKey().getFingerPrint(client) + ", ";
        return new ConfigException(
                cause instanceof JSchUnknownHostKeyException && pinnedKey().isEmpty()
                        ? offered + "is not in " + trusted()
                                + "; if the server's owner confirms it, add the line from ssh-keyscan there, or set 'host_key'."
                        : offered + "is not the one trusted in " + trusted()
                                + ", so this may be an impostor; ask the server's owner before you change that.",
                cause);
    }
}
