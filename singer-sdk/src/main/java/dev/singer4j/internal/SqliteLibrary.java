package dev.singer4j.internal;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.SQLException;
import org.sqlite.SQLiteJDBCLoader;
import org.sqlite.util.LibraryLoaderUtil;

/**
 * Loads SQLite's native library from the distribution's {@code cache} folder. The driver would unpack it anew at every
 * start. A module that calls this brings the driver.
 */
public final class SqliteLibrary {
    private SqliteLibrary() {}

    public static void loadInBackground() {
        Threads.start("singer-sqlite-library", () -> {
            try {
                load();
            } catch (SQLException e) {
                // Connecting loads it again, and reports the failure.
            }
        });
    }

    public static synchronized void load() throws SQLException {
        String cache = System.getProperty("singer4j.cache");
        if (cache != null) {
            Path folder =
                    Path.of(cache, "sqlite-" + SQLiteJDBCLoader.getVersion() + "-" + System.getProperty("os.arch"));
            if (unpack(folder)) {
                System.setProperty("org.sqlite.lib.path", folder.toString());
            }
        }
        try {
            SQLiteJDBCLoader.initialize();
        } catch (Exception e) {
            throw new SQLException(
                    "SQLite's native library could not be unpacked and loaded in "
                            + System.getProperty("java.io.tmpdir")
                            + "; set TMPDIR to a folder that is writable, has room and allows programs to run",
                    e);
        }
    }

    /** False where the distribution is read-only; the driver then unpacks its own. */
    private static boolean unpack(Path folder) {
        String name = LibraryLoaderUtil.getNativeLibName();
        if (Files.exists(folder.resolve(name))) {
            return true;
        }
        Path partial = folder.resolve(ProcessHandle.current().pid() + ".partial");
        try (InputStream in =
                SQLiteJDBCLoader.class.getResourceAsStream(LibraryLoaderUtil.getNativeLibResourcePath() + "/" + name)) {
            if (in == null) {
                return false;
            }
            Files.createDirectories(folder);
            Files.copy(in, partial, StandardCopyOption.REPLACE_EXISTING);
            Files.move(partial, folder.resolve(name), StandardCopyOption.ATOMIC_MOVE);
            return true;
        } catch (IOException e) {
            partial.toFile().deleteOnExit();
            return false;
        }
    }
}
