package dev.singer4j.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.singer4j.ConfigException;
import dev.singer4j.ExternalException;
import dev.singer4j.config.JsonFiles;
import dev.singer4j.internal.PrivateFile;
import dev.singer4j.protocol.Json;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;

/** Keeps the latest of a line of rotated refresh tokens. Processes that share the file take turns, since a token works only once. */
final class TokenFile {
    private static final String FIRST = "first_token_sha256";
    private static final String TOKEN = "refresh_token";

    private final Path file;
    private final String configured;

    TokenFile(Path file, String configured) {
        this.file = file.toAbsolutePath();
        this.configured = configured;
    }

    static Path usualPlace(String configured) {
        String home = System.getenv().getOrDefault("XDG_STATE_HOME", "");
        Path folder = home.isEmpty()
                ? Path.of(System.getenv().getOrDefault("HOME", System.getProperty("user.home")), ".local", "state")
                : Path.of(home);
        return folder.resolve("singer4j").resolve("token-" + digest(configured).substring(0, 16) + ".json");
    }

    private static String digest(String token) {
        try {
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(token.getBytes(UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Spends the latest token, and saves the one in the answer. If nothing could be saved, it fails before the token is spent. */
    JsonNode exchange(Function<String, JsonNode> grant) {
        synchronized (TokenFile.class) {
            try {
                Path folder = Files.createDirectories(
                        requireNonNull(file.getParent()),
                        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
                try (FileChannel lock = FileChannel.open(
                        folder.resolve(file.getFileName() + ".lock"),
                        StandardOpenOption.CREATE,
                        StandardOpenOption.WRITE)) {
                    lock.lock();
                    if (!Files.isWritable(folder)) {
                        throw new AccessDeniedException(folder.toString());
                    }
                    return exchangeLocked(grant);
                }
            } catch (IOException e) {
                throw ExternalException.of("keep the refresh token in " + file, e);
            }
        }
    }

    private JsonNode exchangeLocked(Function<String, JsonNode> grant) {
        JsonNode saved = Files.exists(file) ? JsonFiles.readObject(file, "token") : Json.object();
        if (!saved.isEmpty() && !saved.has(FIRST)) {
            throw new ConfigException(file + " is not a token file, so it is not overwritten; name another.");
        }
        String current = saved.path(FIRST).stringValue("").equals(digest(configured))
                ? saved.path(TOKEN).stringValue(configured)
                : configured;
        JsonNode answer = grant.apply(current);
        String next = answer.path(TOKEN).stringValue("");
        if (!next.isEmpty() && !next.equals(current)) {
            PrivateFile.replace(
                    file,
                    Json.bytes(Json.object().put(FIRST, digest(configured)).put(TOKEN, next)));
        }
        return answer;
    }
}
