package dev.singer4j.simulation.model;

import java.sql.SQLException;

/** What an event may need of the pipeline's user, beyond a change of the tap's settings. */
public interface User {
    /** Drops the stream's tables from the destination, which has it loaded afresh. */
    void dropTables(Stream stream) throws SQLException;

    /** The design promises a standing notice for the stream. */
    void awaitNotice(Stream stream);

    /** The reason for that notice has gone. */
    void forgetNotice(Stream stream);

    /** Something has happened for which the product may keep a notice standing, though none is promised. */
    void tolerateNotices();
}
