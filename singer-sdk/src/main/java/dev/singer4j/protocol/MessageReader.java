package dev.singer4j.protocol;

import dev.singer4j.ExternalException;
import dev.singer4j.ProtocolException;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads messages from lines of UTF-8. Background threads read and parse a bounded distance ahead; messages and faults
 * still come out in input order.
 */
public final class MessageReader implements MessageSource, AutoCloseable {
    /** How records are held. Either way they are checked, and offer both forms. */
    public enum Records {
        /** As trees, for a reader that looks at the values. */
        PARSED,
        /** As the bytes they came in, for a reader that passes them on. */
        VERBATIM
    }

    private static final int AHEAD_KIB = 1536;
    private static final ChunkParser.Parsed END = new ChunkParser.Parsed(List.of(), 0, -1, null);

    private record Pending(CompletableFuture<ChunkParser.Parsed> parsed, int kib) {}

    private final BlockingQueue<Pending> ahead = new LinkedBlockingQueue<>();
    private final Semaphore room = new Semaphore(AHEAD_KIB);
    private final Set<String> unknownTypes = new HashSet<>();
    private final Consumer<String> warnings;
    private final ExecutorService threads;
    private volatile @Nullable RuntimeException cancellation;
    private ChunkParser.Parsed current = new ChunkParser.Parsed(List.of(), 0, -1, null);
    private int index;
    private long linesBefore;

    public MessageReader(InputStream in, int maxLineBytes, Records records, Consumer<String> warnings) {
        this.warnings = warnings;
        int parsers = Math.min(4, Runtime.getRuntime().availableProcessors());
        threads = Executors.newFixedThreadPool(1 + parsers, task -> {
            Thread thread = new Thread(task, "singer-input");
            thread.setDaemon(true);
            return thread;
        });
        threads.execute(() -> readAhead(new LineChunks(in, maxLineBytes), maxLineBytes, records));
    }

    private void readAhead(LineChunks chunks, int maxLineBytes, Records records) {
        CompletableFuture<ChunkParser.Parsed> last = new CompletableFuture<>();
        try {
            LineChunks.Chunk chunk = chunks.next();
            for (; chunk != null && !chunk.overlong(); chunk = chunks.next()) {
                int kib = Math.min(AHEAD_KIB, 1 + chunk.bytes().length / 1024);
                room.acquire(kib);
                ahead.add(new Pending(CompletableFuture.supplyAsync(new ChunkParser(chunk, records)::parse, threads), kib));
            }
            String overlong = "is longer than " + maxLineBytes + " bytes; raise max_message_bytes if it is a real message";
            last.complete(chunk == null ? END : new ChunkParser.Parsed(List.of(), 0, -1, overlong));
        } catch (IOException e) {
            last.completeExceptionally(ExternalException.of("read the input", e));
        } catch (InterruptedException | RuntimeException | Error e) {
            last.completeExceptionally(e);
        }
        ahead.add(new Pending(last, 0));
    }

    @Override
    public @Nullable Message next() {
        while (true) {
            RuntimeException reason = cancellation;
            if (reason != null) {
                throw reason;
            }
            if (index < current.envelopes().size()) {
                Envelope envelope = current.envelopes().get(index++);
                long line = linesBefore + envelope.line + 1;
                Message message = envelope.toMessage(line);
                if (message != null) {
                    return message;
                }
                if (unknownTypes.size() < 100 && unknownTypes.add(String.valueOf(envelope.type))) {
                    warnings.accept("Skipping messages of the unknown type '" + envelope.type + "', first on line " + line + ".");
                }
            } else if (current.fault() != null) {
                throw new ProtocolException("Input line " + (linesBefore + current.lines() + 1) + " " + current.fault() + ".");
            } else if (isEnd(current)) {
                return null;
            } else {
                linesBefore += current.lines();
                current = take();
                index = 0;
            }
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private static boolean isEnd(ChunkParser.Parsed parsed) {
        return parsed == END;
    }

    private ChunkParser.Parsed take() {
        try {
            Pending pending = ahead.take();
            ChunkParser.Parsed parsed = pending.parsed().get();
            room.release(pending.kib());
            return parsed;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ExternalException("Interrupted while waiting for input.", e);
        } catch (ExecutionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException failure ? failure : new IllegalStateException(e.getCause());
        }
    }

    @Override
    public boolean hasBacklog() {
        Pending next = ahead.peek();
        return current.lastState() >= index || (next != null && next.kib() > 0);
    }

    /** Makes {@link #next} throw, now if it is waiting. Any thread may call this. */
    public void cancel(RuntimeException reason) {
        cancellation = reason;
        ahead.add(new Pending(CompletableFuture.failedFuture(reason), 0));
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }
}
