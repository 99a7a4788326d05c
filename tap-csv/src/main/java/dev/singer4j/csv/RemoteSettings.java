package dev.singer4j.csv;

import dev.singer4j.config.Setting;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The settings of S3 and SFTP. This class uses none of their libraries. */
final class RemoteSettings {
    static final Setting<String> ENDPOINT = Setting.text("endpoint", "S3: the URL of a store other than Amazon's.");
    static final Setting<String> REGION =
            Setting.text("region", "S3: the bucket's region. The default is the environment's, or else us-east-1.");
    static final Setting<String> ACCESS_KEY =
            Setting.text("aws_access_key_id", "S3: the key to sign with.").secret();
    static final Setting<String> SECRET_KEY =
            Setting.text("aws_secret_access_key", "S3: that key's secret.").secret();
    static final Setting<String> SESSION_TOKEN = Setting.text("aws_session_token", "S3: the token of a temporary key.")
            .secret();
    static final Setting<String> PROFILE =
            Setting.text("aws_profile", "S3: the profile in `~/.aws` to take the key from.");
    static final Setting<String> PASSWORD =
            Setting.text("password", "SFTP: the user's password.").secret();
    static final Setting<String> PRIVATE_KEY =
            Setting.text("private_key", "SFTP: the text of the user's key.").secret();
    static final Setting<Path> PRIVATE_KEY_FILE = Setting.path("private_key_file", "SFTP: a file with the user's key.");
    static final Setting<String> PASSPHRASE = Setting.text("private_key_passphrase", "SFTP: what unlocks that key.")
            .secret();
    static final Setting<String> HOST_KEY = Setting.text(
                    "host_key",
                    "SFTP: the server's public key, such as `ssh-ed25519 AAAA...`, in place of `known_hosts`.")
            .map(RemoteSettings::publicKey);
    static final Setting<Path> KNOWN_HOSTS =
            Setting.path("known_hosts", "SFTP: the file of trusted servers.").withDefault("~/.ssh/known_hosts");

    static final List<Setting<?>> ALL = List.of(
            ENDPOINT,
            REGION,
            ACCESS_KEY,
            SECRET_KEY,
            SESSION_TOKEN,
            PROFILE,
            PASSWORD,
            PRIVATE_KEY,
            PRIVATE_KEY_FILE,
            PASSPHRASE,
            HOST_KEY,
            KNOWN_HOSTS);

    private RemoteSettings() {}

    /** Takes the type and the key from a line of a .pub file, or of ssh-keyscan. */
    private static String publicKey(String line) {
        Matcher key = Pattern.compile("(?:^|\\s)((?:ssh|ecdsa)-\\S+)\\s+(AAAA[A-Za-z0-9+/]+=*)(?:\\s|$)")
                .matcher(line);
        if (!key.find()) {
            throw new IllegalArgumentException("must be a public key as ssh-keyscan prints it, not a fingerprint");
        }
        return key.group(1) + " " + key.group(2);
    }
}
