package dev.singer4j.internal;

/** The user's home folder, in paths that no shell has seen. */
public final class Home {
    private Home() {}

    /** The path with a leading {@code ~/} spelled out. */
    public static String expand(String path) {
        return path.startsWith("~/") ? System.getProperty("user.home") + path.substring(1) : path;
    }
}
