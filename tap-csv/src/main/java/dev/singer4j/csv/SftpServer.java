package dev.singer4j.csv;

import com.jcraft.jsch.ChannelSftp;
import com.jcraft.jsch.JSchException;
import com.jcraft.jsch.Session;
import com.jcraft.jsch.SftpATTRS;
import com.jcraft.jsch.SftpException;
import dev.singer4j.ExternalException;
import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The files of one user on an SFTP server. */
final class SftpServer implements Server {
    private static final int TIMEOUT_MILLIS = 30_000;

    /** How many reads may await their answers, which is what fills a slow link. */
    private static final int READS_AHEAD = 64;

    /** The part of the permissions that tells a file from a folder. */
    private static final int KIND_BITS = 0170000;

    private final SshLogin login;
    private @Nullable Session session;
    private @Nullable ChannelSftp channel;

    SftpServer(SshLogin login) {
        this.login = login;
    }

    private ChannelSftp channel() throws IOException {
        if (channel == null) {
            session = login.connect();
            try {
                ChannelSftp opened = (ChannelSftp) session.openChannel("sftp");
                opened.connect(TIMEOUT_MILLIS);
                opened.setBulkRequests(READS_AHEAD);
                channel = opened;
            } catch (JSchException e) {
                throw new IOException("the server did not start SFTP", e);
            }
        }
        return channel;
    }

    @Override
    public Optional<Entry> stat(String path) throws IOException {
        Optional<SftpATTRS> found = attributes(path);
        return found.isPresent() && isFile(path, found.get())
                ? Optional.of(entry(path, found.get()))
                : Optional.empty();
    }

    private boolean isFile(String path, SftpATTRS attributes) throws IOException {
        return hasKind(attributes) ? attributes.isReg() : !isFolder(path, attributes);
    }

    /** A server may leave out any attribute. Only a folder can be listed. */
    private boolean isFolder(String path, SftpATTRS attributes) throws IOException {
        if (hasKind(attributes)) {
            return attributes.isDir();
        }
        try {
            children(path.isEmpty() || path.endsWith("/") ? path : path + "/");
            return true;
        } catch (SftpException e) {
            if (e.getCause() != null) {
                throw failure("list", path, e);
            }
            return false;
        }
    }

    /** Without the star, the library would go by the attributes to tell whether this is a folder. */
    private List<ChannelSftp.LsEntry> children(String folder) throws IOException, SftpException {
        return channel().ls(folder.isEmpty() ? "*" : literal(folder) + "*");
    }

    private static boolean hasKind(SftpATTRS attributes) {
        return (attributes.getPermissions() & KIND_BITS) != 0;
    }

    private Optional<SftpATTRS> attributes(String path) throws IOException {
        try {
            return Optional.of(channel().stat(literal(path)));
        } catch (SftpException e) {
            // A Windows server refuses a name with these characters, where others only do not find it.
            boolean refusedGlob = e.getCause() == null && (path.contains("*") || path.contains("?"));
            if (e.id == ChannelSftp.SSH_FX_NO_SUCH_FILE || refusedGlob) {
                return Optional.empty();
            }
            throw failure("read", path, e);
        }
    }

    private static Entry entry(String path, SftpATTRS attributes) {
        Instant modified = Instant.ofEpochSecond(Integer.toUnsignedLong(attributes.getMTime()));
        Stamp stamp = Stamp.timed(attributes.getSize(), modified, modified, 0);
        // A size or a time that the server leaves out reads as 0.
        return new Entry(path, attributes.getMTime() == 0 || attributes.getSize() == 0 ? stamp.unsettled() : stamp, "");
    }

    @Override
    public List<Entry> list(String folder, String start, int depth) throws IOException {
        List<Entry> found = new ArrayList<>();
        Optional<SftpATTRS> attributes = attributes(folder);
        if (attributes.isPresent() && isFolder(folder, attributes.get())) {
            walk(folder, depth, new HashSet<>(), found);
        }
        return found;
    }

    private void walk(String folder, int depth, Set<String> ancestors, List<Entry> found) throws IOException {
        String real;
        List<ChannelSftp.LsEntry> children;
        try {
            real = channel().realpath(folder.isEmpty() ? "." : folder);
            children = children(folder);
        } catch (SftpException e) {
            throw failure("list", folder, e);
        }
        if (!ancestors.add(real)) {
            throw new ExternalException("Could not list " + login.location.at(folder)
                    + ": it links to a folder above it; remove the link.");
        }
        for (ChannelSftp.LsEntry child : children) {
            if (FileFinder.isHidden(child.getFilename())) {
                continue;
            }
            String path = folder + child.getFilename();
            SftpATTRS listed = child.getAttrs();
            SftpATTRS attributes = listed.isLink() || !hasKind(listed) || (listed.isReg() && listed.getSize() == 0)
                    ? attributes(path).orElse(listed)
                    : listed;
            if (isFile(path, attributes)) {
                found.add(entry(path, attributes));
            } else if (depth > 1 && isFolder(path, attributes)) {
                walk(path + "/", depth - 1, ancestors, found);
            }
        }
        ancestors.remove(real);
    }

    @Override
    public InputStream read(Entry file, long offset) throws IOException {
        try {
            ChannelSftp opened = channel();
            return new FilterInputStream(opened.get(literal(file.path()), null, offset)) {
                /** If the connection ends inside a reply, the library makes up the rest from its buffer. */
                @Override
                public int read(byte[] bytes, int from, int length) throws IOException {
                    int count = in.read(bytes, from, length);
                    if (opened.isEOF() || !opened.isConnected()) {
                        throw new EOFException("the connection was lost");
                    }
                    return count;
                }
            };
        } catch (SftpException e) {
            if (e.id == ChannelSftp.SSH_FX_NO_SUCH_FILE) {
                throw new Changed();
            }
            throw failure("read", file.path(), e);
        }
    }

    /** The library takes every path for a glob. */
    private static String literal(String path) {
        return path.isEmpty() ? "." : path.replaceAll("[\\\\*?]", "\\\\$0");
    }

    private IOException failure(String action, String path, SftpException cause) {
        if (cause.id == ChannelSftp.SSH_FX_PERMISSION_DENIED) {
            throw ExternalException.of(action + " " + login.location.at(path), new AccessDeniedException(path));
        }
        return new IOException(cause.getCause() == null ? cause.getMessage() : "the connection was lost", cause);
    }

    @Override
    public boolean holdsObjects() {
        return false;
    }

    @Override
    public String name() {
        return login.location.host();
    }

    @Override
    public void disconnect() {
        if (session != null) {
            session.disconnect();
        }
        session = null;
        channel = null;
    }
}
