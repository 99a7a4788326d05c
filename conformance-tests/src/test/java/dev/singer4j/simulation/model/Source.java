package dev.singer4j.simulation.model;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A real source for one of the taps, with the things that can happen to it. */
public interface Source extends AutoCloseable {
    /** The executable's name. */
    String tap();

    /** The tap's settings as they are now; a remedy may change them. */
    Map<String, Object> config();

    List<Stream> streams();

    /** Empty if the source no longer offers the stream. */
    Optional<Snapshot> read(Stream stream) throws Exception;

    /** Whether the source tells the month of each request, so that a run can be held at one. */
    boolean reportsRequests();

    /** Lists what could happen before today's run. */
    void offerEvents(Events events) throws Exception;

    /** Lists what could happen while it runs. */
    void offerEventsDuringRun(Events events) throws Exception;

    /** A day's ordinary changes to a stream. A busy day brings enough rows for several checkpoints. */
    void live(Stream stream, boolean busy) throws Exception;

    @Override
    void close() throws IOException, SQLException;
}
