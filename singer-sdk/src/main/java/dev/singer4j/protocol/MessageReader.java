package dev.singer4j.protocol;

import dev.singer4j.ExternalException;
import dev.singer4j.ProtocolException;
import dev.singer4j.internal.LineChunks;
import dev.singer4j.internal.Threads;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads messages from lines of UTF-8. Background threads read and parse a bounded distance ahead; messages and faults
 * still come out in input order.
 *
 * @hidden
 */
public final class MessageReader implements MessageSource, AutoCloseable {
    /**
     * How records are held. Either way they are checked, and offer both forms.
     *
     * @hidden
     */
    public enum Records {
        /** As trees, for a reader that looks at the values. */
        PARSED,
        /** As the bytes they came in, for a reader that passes them on. */
        VERBATIM
    }

    private static final int AHEAD_KIB = 3072;
    private static final int BACKLOG_KIB = 16;
    private static final ChunkParser.Parsed END = new ChunkParser.Parsed(null, List.of(), 0, -1, null);

    /** Whichever thread gets to a chunk first parses it: a helper, or the one that wants its messages. */
    private static final class Pending {
        final FutureTask<Void> task;
        final int kib;
        private ChunkParser.Parsed parsed = END;

        Pending(Supplier<ChunkParser.Parsed> parser, int kib) {
            this.task = new FutureTask<>(() -> parsed = parser.get(), null);
            this.kib = kib;
        }

        /** By now this object may be in the old generation, from where it would keep the messages alive. */
        ChunkParser.Parsed handOver() throws InterruptedException, ExecutionException {
            task.get();
            ChunkParser.Parsed result = parsed;
            parsed = END;
            return result;
        }
    }

    private final BlockingQueue<Pending> ahead = new LinkedBlockingQueue<>();
    private final Semaphore room = new Semaphore(AHEAD_KIB);
    private final Set<String> unknownTypes = new HashSet<>();
    private final Consumer<String> warnings;
    private final int helpers;
    private final ExecutorService threads;
    private volatile @Nullable RuntimeException cancellation;
    private volatile boolean ended;
    private ChunkParser.Parsed current = new ChunkParser.Parsed(null, List.of(), 0, -1, null);
    private int index;
    private long linesBefore;

    private final Records records;
    private @Nullable InputJournal journal;
    private int markedIndex;
    private long markedLines;

    /** The end of the input, or its fault, if that was reached before a rewind. */
    private ChunkParser.@Nullable Parsed ending;

    private String firstStream = "";
    private boolean severalStreams;
    private boolean lastStream;

    public MessageReader(InputStream in, int maxLineBytes, Records records, Consumer<String> warnings) {
        this.warnings = warnings;
        this.records = records;
        // A reader of values has a writer behind it, which needs a core more than a helper does.
        helpers = Math.min(3, Runtime.getRuntime().availableProcessors() - (records == Records.PARSED ? 2 : 1));
        threads = Executors.newFixedThreadPool(1 + Math.max(0, helpers), Threads.named("singer-input"));
        threads.execute(() -> readAhead(new LineChunks(in, maxLineBytes), maxLineBytes, records));
    }

    private void readAhead(LineChunks chunks, int maxLineBytes, Records records) {
        try {
            LineChunks.Chunk chunk = chunks.next();
            for (; chunk != null && !chunk.overlong(); chunk = chunks.next()) {
                LineChunks.Chunk lines = chunk;
                Pending pending = new Pending(
                        () -> new ChunkParser(lines, records).parse(),
                        Math.min(AHEAD_KIB, 1 + chunk.bytes().length / 1024));
                room.acquire(pending.kib);
                ahead.add(pending);
                if (helpers > 0) {
                    threads.execute(pending.task);
                }
            }
            String overlong =
                    "is longer than " + maxLineBytes + " bytes; raise max_message_bytes if it is a real message";
            ChunkParser.Parsed last = chunk == null ? END : new ChunkParser.Parsed(null, List.of(), 0, -1, overlong);
            endWith(() -> last);
        } catch (IOException e) {
            failWith(ExternalException.of("read the input", e));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (RuntimeException | Error e) {
            endWith(() -> {
                throw e;
            });
        }
    }

    private void endWith(Supplier<ChunkParser.Parsed> outcome) {
        ended = true;
        ahead.add(new Pending(outcome, 0));
    }

    private void failWith(RuntimeException failure) {
        endWith(() -> {
            throw failure;
        });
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
                if (message instanceof SchemaMessage schema) {
                    firstStream = firstStream.isEmpty() ? schema.stream() : firstStream;
                    severalStreams |= !schema.stream().equals(firstStream);
                    lastStream = schema.marker()
                            .filter(marker -> marker.has(StreamMarker.Trait.LAST))
                            .isPresent();
                }
                if (message != null) {
                    return message;
                }
                if (unknownTypes.size() < 100 && unknownTypes.add(String.valueOf(envelope.type))) {
                    warnings.accept("Skipping messages of the unknown type '" + envelope.type + "', first on line "
                            + line + ".");
                }
            } else if (current.fault() != null) {
                throw new ProtocolException(
                        "Input line " + (linesBefore + current.lines() + 1) + " " + current.fault() + ".");
            } else if (isEnd(current)) {
                return null;
            } else {
                linesBefore += current.lines();
                current = nextChunk();
                index = 0;
            }
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private static boolean isEnd(ChunkParser.Parsed parsed) {
        return parsed == END;
    }

    private ChunkParser.Parsed nextChunk() {
        LineChunks.Chunk again = journal == null ? null : journal.next();
        if (again != null) {
            return new ChunkParser(again, records).parse();
        }
        ChunkParser.Parsed parsed = ending == null ? take() : ending;
        if (parsed.chunk() == null) {
            ending = parsed;
        } else if (journal != null) {
            // A stream that stays alone is never read again. A target that only copies its input takes that for
            // granted.
            journal.add(parsed.chunk(), severalStreams || (records == Records.PARSED && !lastStream));
        }
        return parsed;
    }

    @Override
    public void mark() {
        if (journal == null) {
            journal = new InputJournal();
            if (current.chunk() != null) {
                journal.add(current.chunk(), false);
            }
        }
        journal.mark();
        markedIndex = index;
        markedLines = linesBefore;
    }

    @Override
    public boolean rewind() {
        if (journal == null || !journal.rewind()) {
            return false;
        }
        current = nextChunk();
        index = markedIndex;
        linesBefore = markedLines;
        return true;
    }

    private ChunkParser.Parsed take() {
        Pending pending = Threads.await(ahead::take);
        pending.task.run();
        // A helper has this chunk, so the wait is spent on those after it.
        for (Iterator<Pending> later = ahead.iterator(); !pending.task.isDone() && later.hasNext(); ) {
            later.next().task.run();
        }
        ChunkParser.Parsed parsed = Threads.await(pending::handOver);
        room.release(pending.kib);
        return parsed;
    }

    @Override
    public boolean hasBacklog() {
        for (long start = System.nanoTime(); ; Threads.sleep(Duration.ofMillis(1))) {
            boolean backlog = current.lastState() >= index
                    || (journal != null && journal.hasUnread())
                    || AHEAD_KIB - room.availablePermits() >= BACKLOG_KIB;
            if (backlog || ended || System.nanoTime() - start > PATIENCE.toNanos()) {
                return backlog;
            }
        }
    }

    /** Makes {@link #next} throw, now if it is waiting. Any thread may call this. */
    public void cancel(RuntimeException reason) {
        cancellation = reason;
        failWith(reason);
    }

    @Override
    public void close() {
        threads.shutdownNow();
        if (journal != null) {
            journal.close();
        }
    }
}
