package dev.singer4j.simulation.files;

import dev.singer4j.simulation.model.Kind;
import java.util.List;
import java.util.Map;

/** A way to write rows as the lines of a file. */
interface Format {
    /** Also the value of the tap's setting {@code format}. */
    String extension();

    /** Empty if there is none. */
    String header(List<String> columns);

    String line(List<String> columns, Map<String, Object> row);

    /** A line that no reader can take for a row. */
    String badLine();

    /** How many of a line's first bytes can be there while it is plain to see that the line is not whole. */
    int plainlyPartial(String line);

    /** Whether people read such files, and so put a row of totals below them. */
    boolean isForPeople();

    /** What a column of this kind is to a reader. */
    Kind readAs(Kind kind);
}
