package dev.singer4j.sqlite;

import dev.singer4j.sql.NativeCache;
import java.sql.SQLException;
import org.sqlite.SQLiteJDBCLoader;
import org.sqlite.util.LibraryLoaderUtil;

/** Loads SQLite's native library from the distribution's cache. The driver would unpack it anew at every start. */
public final class SqliteLibrary {
    private SqliteLibrary() {}

    public static void loadInBackground() {
        Thread thread = new Thread(() -> {
            try {
                load();
            } catch (SQLException e) {
                // Connecting loads it again, and reports the failure.
            }
        });
        thread.setDaemon(true);
        thread.start();
    }

    public static synchronized void load() throws SQLException {
        NativeCache.unpack(
                        SQLiteJDBCLoader.class,
                        "sqlite-" + SQLiteJDBCLoader.getVersion(),
                        LibraryLoaderUtil.getNativeLibName(),
                        () -> LibraryLoaderUtil.getNativeLibResourcePath() + "/" + LibraryLoaderUtil.getNativeLibName())
                .ifPresent(file -> System.setProperty("org.sqlite.lib.path", String.valueOf(file.getParent())));
        try {
            SQLiteJDBCLoader.initialize();
        } catch (Exception e) {
            throw new SQLException("SQLite's native library could not be loaded (" + e.getMessage() + ")", e);
        }
    }
}
