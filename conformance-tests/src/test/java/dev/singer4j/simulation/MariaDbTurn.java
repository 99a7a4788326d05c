package dev.singer4j.simulation;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Has test classes take turns on MariaDB, where one's open transaction would hold back another's bookmarks. */
public final class MariaDbTurn implements BeforeAllCallback, AfterAllCallback {
    private FileChannel turn;

    @Override
    public void beforeAll(ExtensionContext context) throws IOException {
        if (context.getRequiredTestClass().getEnclosingClass() == null) {
            turn = FileChannel.open(
                    Path.of("target", "mariadb.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            turn.lock();
        }
    }

    @Override
    public void afterAll(ExtensionContext context) throws IOException {
        if (context.getRequiredTestClass().getEnclosingClass() == null) {
            turn.close();
        }
    }
}
