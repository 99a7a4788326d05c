package dev.singer4j.csv;

import dev.singer4j.internal.Home;
import dev.singer4j.internal.Percent;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The setting {@code path}. A URL's path is taken as written, since a glob is no valid URL.
 *
 * @param host an SFTP server, or an S3 bucket
 * @param path for S3, without a leading slash; for SFTP, without one if it is below the user's home
 */
record Location(Scheme scheme, String user, Optional<String> password, String host, int port, String path) {
    enum Scheme {
        LOCAL,
        S3,
        SFTP
    }

    private static final int SSH_PORT = 22;

    /** No refusal repeats the text, which may hold a password. */
    static Location parse(String text) {
        if (text.indexOf('\0') >= 0) {
            throw new IllegalArgumentException("must be a path");
        }
        int end = text.indexOf("://");
        if (end < 0 || !text.substring(0, end).matches("\\s*[A-Za-z][\\w+]*")) {
            Path path = Path.of(Home.expand(text));
            return new Location(Scheme.LOCAL, "", Optional.empty(), "", 0, path.toString());
        }
        String[] parts = text.substring(end + 3).split("/", 2);
        String path = parts.length == 2 ? parts[1] : "";
        return switch (text.substring(0, end).strip().toLowerCase(Locale.ROOT)) {
            case "s3" -> s3(parts[0], path);
            case "sftp" -> sftp(parts[0], parts.length == 2 ? path : "~");
            default -> throw new IllegalArgumentException("must be a local path, or start with s3:// or sftp://");
        };
    }

    private static Location s3(String bucket, String key) {
        if (!bucket.matches("\\w[\\w.-]*")) {
            throw new IllegalArgumentException(
                    "must be s3://BUCKET/KEY; the server and the credentials have settings of their own");
        }
        return new Location(Scheme.S3, "", Optional.empty(), bucket, 0, key);
    }

    private static Location sftp(String authority, String path) {
        Matcher parts = Pattern.compile("([^:]+)(?::(.*))?@([\\w.-]+|\\[[\\p{XDigit}:.]+])(?::(\\d{1,5}))?")
                .matcher(authority);
        if (!parts.matches()
                || Pattern.compile("%(?!\\p{XDigit}{2})").matcher(authority).find()
                || (parts.group(4) != null && Integer.parseInt(parts.group(4)) > 65_535)) {
            throw new IllegalArgumentException(
                    "must be sftp://USER@HOST/PATH, with any :PORT after the host; in a :PASSWORD after the user, write / as %2F and % as %25");
        }
        return new Location(
                Scheme.SFTP,
                Percent.decode(parts.group(1)),
                Optional.ofNullable(parts.group(2))
                        .filter(password -> !password.isEmpty())
                        .map(Percent::decode),
                parts.group(3),
                parts.group(4) == null ? SSH_PORT : Integer.parseInt(parts.group(4)),
                ("/" + path).replaceAll("/+", "/").replaceFirst("^/~(/|$)", ""));
    }

    /** Another place in the same store. */
    Location at(String other) {
        return new Location(scheme, user, password, host, port, other);
    }

    /** One spelling for all the ways to the same place. */
    Location normalized() {
        return scheme == Scheme.LOCAL ? at(Path.of(path).normalize().toString()) : this;
    }

    /** Leaves out the password. */
    @Override
    public String toString() {
        return switch (scheme) {
            case LOCAL -> path;
            case S3 -> "s3://" + host + "/" + path;
            case SFTP ->
                "sftp://" + user + "@" + host + (port == SSH_PORT ? "" : ":" + port)
                        + (path.startsWith("/") ? "" : "/~/") + path;
        };
    }
}
