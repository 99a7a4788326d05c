package dev.singer4j.csv;

import static java.util.Objects.requireNonNull;

import dev.singer4j.cli.Log;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The files on a server. Each is downloaded when it is first needed, and read from that copy for the rest of the run. */
final class RemoteStore implements FileStore {
    private final Location location;
    private final Server server;
    private final Downloads downloads;
    private final Log log;

    RemoteStore(Location location, Server server, Downloads downloads, Log log) {
        this.location = location;
        this.server = server;
        this.downloads = downloads;
        this.log = log;
    }

    @Override
    public Optional<StoredFile> file(String path) throws IOException {
        return new Retry(server, log)
                .run(location.at(path).toString(), () -> server.stat(path))
                .map(entry -> new RemoteFile(entry, null));
    }

    @Override
    public List<StoredFile> list(String folder, String start, int depth) throws IOException {
        return new Retry(server, log)
                .run(location.at(folder).toString(), () -> server.list(folder, start, depth)).stream()
                        .<StoredFile>map(entry -> new RemoteFile(entry, null))
                        .toList();
    }

    void disconnect() {
        server.disconnect();
    }

    private final class RemoteFile implements StoredFile {
        private final Server.Entry entry;
        private final Downloads.@Nullable Copy copy;

        RemoteFile(Server.Entry entry, Downloads.@Nullable Copy copy) {
            this.entry = entry;
            this.copy = copy;
        }

        @Override
        public String path() {
            return entry.path();
        }

        @Override
        public String identity() {
            return server.name() + " " + this;
        }

        @Override
        public Stamp stamp() {
            return entry.stamp();
        }

        @Override
        public boolean keepsTime() {
            return !server.holdsObjects();
        }

        @Override
        public StoredFile fetched() throws IOException {
            Downloads.Copy held = downloads.find(identity()).orElse(null);
            if (held == null) {
                held = downloads.keep(identity(), new Transfer(server, downloads, log, toString()).run(entry));
            }
            return new RemoteFile(held.entry(), held);
        }

        @Override
        public InputStream open(long offset) {
            return downloads.open(requireNonNull(copy), offset);
        }

        @Override
        public Optional<Path> onDisk() {
            return Optional.empty();
        }

        @Override
        public void release() {
            downloads.release(identity(), requireNonNull(copy));
        }

        @Override
        public String toString() {
            return location.at(entry.path()).toString();
        }
    }
}
