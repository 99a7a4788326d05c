package dev.singer4j.csv;

import dev.singer4j.tap.TapContext;
import java.util.IdentityHashMap;

/** Opens the store of each source, once in a run. A remote one's libraries are loaded only here. */
final class Stores {
    private final TapContext context;
    private final IdentityHashMap<Source, FileStore> opened = new IdentityHashMap<>();

    Stores(TapContext context) {
        this.context = context;
    }

    FileStore of(Source source) {
        return opened.computeIfAbsent(source, this::open);
    }

    private FileStore open(Source source) {
        return switch (source.location().scheme()) {
            case LOCAL -> new LocalStore();
            case S3 -> remote(source, new S3Server(source, S3Access.of(source, context.log())));
            case SFTP -> remote(source, new SftpServer(new SshLogin(source)));
        };
    }

    /** Servers limit their connections, so one that is idle is closed when the next source is opened. */
    private FileStore remote(Source source, Server server) {
        opened.values().stream()
                .filter(RemoteStore.class::isInstance)
                .forEach(store -> ((RemoteStore) store).disconnect());
        context.onClose(server::disconnect);
        Downloads downloads = context.shared(Downloads.class, () -> {
            Downloads created = new Downloads();
            context.onClose(created::close);
            return created;
        });
        return new RemoteStore(source.location(), server, downloads, context.log());
    }
}
