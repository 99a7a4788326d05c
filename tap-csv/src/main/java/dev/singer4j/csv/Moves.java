package dev.singer4j.csv;

import dev.singer4j.DataException;
import java.util.Optional;

/** Decides about a file that seems to hold rows which were read under another name, where that cannot be followed. */
final class Moves {
    private final boolean hasKeys;
    private final Notes notes;

    Moves(boolean hasKeys, Notes notes) {
        this.hasKeys = hasKeys;
        this.notes = notes;
    }

    /** For an object with the bytes of one that has gone: a store that moves by copying leaves no other trace. */
    boolean isRename(DataFile file, String oldName) {
        if (file.source().find(Source.ON_MOVE).equals(Optional.of(Source.OnMove.SKIP))) {
            return true;
        }
        allowRepeat(
                file,
                file + " has the bytes that were read from " + oldName + ", and may be that file or a new one",
                "set 'on_move' to skip or append, or set 'keys'");
        return false;
    }

    /** Neither shard knows how far the other has read, so the new owner can only start over. */
    void crossedShards(DataFile file, String oldName) {
        allowRepeat(
                file,
                file + " seems to be " + oldName + " renamed, which was another shard's than it is now",
                "give it its old name back and check the table for repeated rows, or set 'keys', or set 'on_move' to append");
    }

    private void allowRepeat(DataFile file, String doubt, String remedy) {
        if (!hasKeys && !file.source().find(Source.ON_MOVE).equals(Optional.of(Source.OnMove.APPEND))) {
            throw new DataException(doubt + ", so its rows could be doubled; " + remedy + ".");
        }
        notes.example("moved", doubt + "; it is read as a new file.");
    }
}
