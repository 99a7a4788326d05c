package dev.singer4j.simulation.files;

import dev.singer4j.simulation.model.Events;
import java.io.IOException;

/** Whoever writes an entity's files. */
interface Sender {
    Entity entity();

    /** A day's ordinary rows. */
    void send(int rows) throws IOException;

    void offer(Events events);

    void offerDuringRun(Events events);
}
