package dev.singer4j.conformance;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a fresh destination. */
abstract class Suite<S extends Store> {
    private final Function<Path, S> stores;
    private final List<S> opened = new ArrayList<>();
    private Path scratch;
    S store;

    Suite(Function<Path, S> stores) {
        this.stores = stores;
    }

    @BeforeEach
    final void openStore(@TempDir Path folder) throws IOException {
        scratch = folder;
        store = anotherStore();
    }

    final S anotherStore() throws IOException {
        opened.add(stores.apply(Files.createDirectory(scratch.resolve("store" + opened.size()))));
        return opened.get(opened.size() - 1);
    }

    @AfterEach
    final void closeStores() {
        opened.forEach(Store::close);
    }
}
