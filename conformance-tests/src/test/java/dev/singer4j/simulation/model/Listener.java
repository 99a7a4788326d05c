package dev.singer4j.simulation.model;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;

/** A loopback port of the system's choice, with a thread for each connection. */
public final class Listener implements AutoCloseable {
    /** Serves one connection, which is then closed. */
    public interface Handler {
        void serve(Socket client) throws IOException;
    }

    private final ServerSocket socket = new ServerSocket(0, 50, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}));

    public Listener(Handler handler) throws IOException {
        inBackground(() -> {
            while (!socket.isClosed()) {
                Socket client = socket.accept();
                inBackground(() -> {
                    try (client) {
                        client.setTcpNoDelay(true);
                        handler.serve(client);
                    }
                });
            }
        });
    }

    /** Runs a task that ends when one of its sockets does. */
    public static void inBackground(Action task) {
        Thread thread = new Thread(() -> {
            try {
                task.perform();
            } catch (IOException e) {
                // The tap has gone, or the history is over.
            } catch (Exception e) {
                throw new AssertionError(e);
            }
        });
        thread.setDaemon(true);
        thread.start();
    }

    public String authority() {
        return "127.0.0.1:" + socket.getLocalPort();
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
