package dev.singer4j.conformance;

import dev.singer4j.internal.Threads;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** Passes TCP connections on to a port on loopback, counts what comes back, and can cut that short. */
final class CuttingProxy implements AutoCloseable {
    final AtomicLong bytesBack = new AtomicLong();
    final AtomicInteger cuts = new AtomicInteger();

    private final ServerSocket listener;
    private final int target;
    private volatile long limit = Long.MAX_VALUE;
    private volatile Runnable onCut = () -> {};

    CuttingProxy(int target) throws IOException {
        this.target = target;
        listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
        Threads.start("proxy", this::accept);
    }

    int port() {
        return listener.getLocalPort();
    }

    /** Cuts each connection once this many bytes have come back on it, just after running an action. */
    void cutAfter(long bytes, Runnable action) {
        limit = bytes;
        onCut = action;
    }

    void mend() {
        limit = Long.MAX_VALUE;
    }

    private void accept() {
        try {
            while (true) {
                Socket client = listener.accept();
                Socket server = new Socket(InetAddress.getLoopbackAddress(), target);
                client.setTcpNoDelay(true);
                server.setTcpNoDelay(true);
                Threads.start("proxy-out", () -> pass(client, server, false));
                Threads.start("proxy-back", () -> pass(server, client, true));
            }
        } catch (IOException e) {
            // The proxy was closed.
        }
    }

    private void pass(Socket from, Socket to, boolean back) {
        byte[] buffer = new byte[8192];
        long passed = 0;
        try (from;
                to) {
            InputStream in = from.getInputStream();
            for (int count = in.read(buffer); count > 0; count = in.read(buffer)) {
                passed += count;
                if (back && passed > limit) {
                    cuts.incrementAndGet();
                    onCut.run();
                    return;
                }
                bytesBack.addAndGet(back ? count : 0);
                to.getOutputStream().write(buffer, 0, count);
            }
        } catch (IOException e) {
            // Either side has hung up.
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
