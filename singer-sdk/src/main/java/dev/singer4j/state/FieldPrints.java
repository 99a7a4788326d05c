package dev.singer4j.state;

import dev.singer4j.ConfigException;
import dev.singer4j.schema.ContentHash;
import dev.singer4j.schema.FieldType;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A stream's fields, as its bookmark keeps them: hashes of each one's name, type and origin, in 16 characters.
 *
 * @hidden
 */
public final class FieldPrints {
    private record Print(int type, int origin) {}

    /** A dropped field is remembered, because the target still has its old values. */
    private static final Print DROPPED = new Print(0, 0);

    private final Map<Integer, Print> stored = new TreeMap<>();
    private final Map<String, Print> present = new LinkedHashMap<>();

    /**
     * @param text what {@link #text} gave in an earlier run, or empty
     * @param origins for some fields, a text that changes when their values come from elsewhere
     */
    public FieldPrints(String text, Map<String, FieldType> fields, Map<String, String> origins) {
        try {
            for (ByteBuffer bytes = ByteBuffer.wrap(Base64.getDecoder().decode(text)); bytes.hasRemaining(); ) {
                stored.put(bytes.getInt(), new Print(bytes.getInt(), bytes.getInt()));
            }
        } catch (IllegalArgumentException | BufferUnderflowException e) {
            throw new ConfigException("A bookmark's \"fields\" is damaged; use the state that the target printed.", e);
        }
        fields.forEach((name, type) -> present.put(
                name,
                new Print(
                        (int) ContentHash.of(type.withNullable(true).toSchema()),
                        hash(origins.getOrDefault(name, "")))));
    }

    private static int hash(String text) {
        return (int) ContentHash.of(text);
    }

    /** None, if nothing was stored. */
    public FieldChanges changes() {
        if (stored.isEmpty()) {
            return FieldChanges.NONE;
        }
        List<String> added = new ArrayList<>();
        List<String> retyped = new ArrayList<>();
        boolean redefined = false;
        Map<Integer, Print> rest = new TreeMap<>(stored);
        for (Map.Entry<String, Print> field : present.entrySet()) {
            Print before = rest.remove(hash(field.getKey()));
            if (before == null || before.equals(DROPPED)) {
                added.add(field.getKey());
                redefined |= before != null;
            } else if (before.type() != field.getValue().type()) {
                retyped.add(field.getKey());
            } else {
                redefined |= !before.equals(field.getValue());
            }
        }
        return new FieldChanges(
                added, retyped, redefined, !rest.values().stream().allMatch(DROPPED::equals));
    }

    /** The form to store once every row has been sent with the present fields. */
    public String text() {
        Map<Integer, Print> all = new TreeMap<>();
        stored.keySet().forEach(name -> all.put(name, DROPPED));
        present.forEach((name, print) -> all.put(hash(name), print));
        ByteBuffer bytes = ByteBuffer.allocate(all.size() * 3 * Integer.BYTES);
        all.forEach((name, print) -> bytes.putInt(name).putInt(print.type()).putInt(print.origin()));
        return Base64.getEncoder().encodeToString(bytes.array());
    }
}
