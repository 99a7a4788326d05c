package dev.singer4j.csv;

import dev.singer4j.DataException;
import java.util.List;

/** Decides about a file that has rows which were read under another name, where that may also be chance. */
final class Moves {
    private final List<String> keys;
    private final Notes notes;

    Moves(List<String> keys, Notes notes) {
        this.keys = keys;
        this.notes = notes;
    }

    /** Whether the settings make a file new even if it has the name of a copy. */
    boolean isAlwaysNew(DataFile file) {
        return keys.contains(FileRead.SOURCE_FILE) || is(file, Source.OnMove.APPEND);
    }

    /** Whether a file is the other, where nothing but its rows says so. */
    boolean isSame(DataFile file, String other) {
        if (is(file, Source.OnMove.SKIP)) {
            return true;
        }
        allowRepeat(
                file,
                file + " has the rows of " + other + ", and may be that file or a new one",
                "set 'on_move' to skip or append, or set 'keys'");
        return false;
    }

    /** Neither shard knows how far the other has read, so the new owner can only start over. */
    void crossedShards(DataFile file, String oldName) {
        allowRepeat(
                file,
                file + " seems to have the rows of " + oldName + ", which another shard reads",
                "give it its old name back and check the table for repeated rows, or set 'keys', or set 'on_move' to append");
    }

    private void allowRepeat(DataFile file, String doubt, String remedy) {
        if (keys.isEmpty() && !is(file, Source.OnMove.APPEND)) {
            throw new DataException(doubt + ", so its rows could be doubled; " + remedy + ".");
        }
        notes.info(doubt + "; it is read as a new file.");
    }

    private static boolean is(DataFile file, Source.OnMove choice) {
        return file.source().is(Source.ON_MOVE, choice);
    }
}
