package dev.singer4j.sql;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Optional;
import java.util.function.Supplier;

/** Keeps a driver's native library unpacked in the distribution's {@code cache} folder. */
public final class NativeCache {
    private NativeCache() {}

    /** The unpacked file. Empty outside a distribution or where it is read-only; the driver then unpacks its own. */
    public static Optional<Path> unpack(Class<?> driver, String version, String fileName, Supplier<String> resource) {
        String cache = System.getProperty("singer4j.cache");
        if (cache == null) {
            return Optional.empty();
        }
        Path folder = Path.of(cache, version + "-" + System.getProperty("os.arch"));
        Path file = folder.resolve(fileName);
        if (Files.exists(file)) {
            return Optional.of(file);
        }
        try (InputStream in = driver.getResourceAsStream(resource.get())) {
            if (in == null) {
                return Optional.empty();
            }
            Path partial = Files.createDirectories(folder)
                    .resolve(ProcessHandle.current().pid() + ".partial");
            Files.copy(in, partial, StandardCopyOption.REPLACE_EXISTING);
            return Optional.of(Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE));
        } catch (IOException e) {
            return Optional.empty();
        }
    }
}
