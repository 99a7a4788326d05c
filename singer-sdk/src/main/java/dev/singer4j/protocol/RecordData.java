package dev.singer4j.protocol;

import com.dynatrace.hash4j.hashing.Hashing;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.databind.node.ObjectNode;

/** A record's fields: a tree, or the checked JSON that they arrived as. Not safe for use by several threads. */
public final class RecordData {
    private static final byte[] NO_BYTES = {};

    private final byte[] bytes;
    private final int offset;
    private final int length;
    private final List<String> fieldNames;
    private @Nullable ObjectNode tree;

    RecordData(byte[] bytes, int offset, int length, List<String> fieldNames) {
        this.bytes = bytes;
        this.offset = offset;
        this.length = length;
        this.fieldNames = fieldNames;
    }

    /** Wraps a tree, without copying it. */
    public static RecordData of(ObjectNode tree) {
        RecordData data = new RecordData(NO_BYTES, 0, 0, List.of());
        data.tree = tree;
        return data;
    }

    /** The fields, parsed when they are first asked for. They must not be changed. */
    public ObjectNode tree() {
        if (tree == null) {
            tree = (ObjectNode)
                    Json.readOnly(Json.FACTORY.createParser(ObjectReadContext.empty(), bytes, offset, length));
        }
        return tree;
    }

    boolean isVerbatim() {
        return length > 0;
    }

    /**
     * The length of the JSON that it arrived as, or 0 if it is only a tree.
     *
     * @hidden
     */
    public int size() {
        return length;
    }

    /**
     * A hash of that JSON, which is stored and so must never change.
     *
     * @hidden
     */
    public long hashOfBytes() {
        return Hashing.komihash5_0().hashBytesToLong(bytes, offset, length);
    }

    void copyTo(ByteArrayOutputStream out) {
        out.write(bytes, offset, length);
    }

    /** Whether the record has a top-level field of this name, null or not. */
    public boolean has(String field) {
        return tree == null ? fieldNames.contains(field) : tree.has(field);
    }

    /** Writes the record as valid JSON on one line, byte for byte as it arrived where possible. */
    public void writeTo(OutputStream out) throws IOException {
        if (length > 0) {
            out.write(bytes, offset, length);
        } else {
            out.write(Json.bytes(tree()));
        }
    }
}
