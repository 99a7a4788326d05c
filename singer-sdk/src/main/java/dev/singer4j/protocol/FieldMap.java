package dev.singer4j.protocol;

import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.Arrays;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A parsed object's fields, in two arrays. It takes a fifth of the memory of a linked hash map, which is most of what a
 * load allocates. Look-ups are linear, so the parser uses it only for objects of up to {@link #MAX_SIZE} fields.
 */
final class FieldMap extends AbstractMap<String, JsonNode> {
    static final int MAX_SIZE = 64;

    private String[] names;
    private JsonNode[] values;
    private int size;

    /** Has a bit for each name's hash, so that most new names are known to be new without a search. */
    private long hashBits;

    FieldMap(int capacity) {
        names = new String[capacity];
        values = new JsonNode[capacity];
    }

    /** Takes over the values. The names must be distinct; they are copied only if a field is added or removed. */
    FieldMap(String[] names, JsonNode[] values) {
        this.names = names;
        this.values = values;
        size = names.length;
        hashBits = -1;
    }

    private int indexOf(Object name) {
        int hash = name.hashCode();
        if ((hashBits & 1L << hash) != 0) {
            for (int i = 0; i < size; i++) {
                if (names[i].hashCode() == hash && names[i].equals(name)) {
                    return i;
                }
            }
        }
        return -1;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public boolean containsKey(Object name) {
        return indexOf(name) >= 0;
    }

    @Override
    public @Nullable JsonNode get(Object name) {
        int index = indexOf(name);
        return index < 0 ? null : values[index];
    }

    @Override
    public @Nullable JsonNode put(String name, JsonNode value) {
        int index = indexOf(name);
        if (index >= 0) {
            JsonNode previous = values[index];
            values[index] = value;
            return previous;
        }
        if (size == names.length) {
            names = Arrays.copyOf(names, 2 * size + 1);
            values = Arrays.copyOf(values, 2 * size + 1);
        }
        hashBits |= 1L << name.hashCode();
        names[size] = name;
        values[size++] = value;
        return null;
    }

    @Override
    public Set<Entry<String, JsonNode>> entrySet() {
        return new AbstractSet<>() {
            @Override
            public int size() {
                return size;
            }

            @Override
            public Iterator<Entry<String, JsonNode>> iterator() {
                return new Fields();
            }
        };
    }

    private final class Fields implements Iterator<Entry<String, JsonNode>> {
        private int next;

        @Override
        public boolean hasNext() {
            return next < size;
        }

        @Override
        public Entry<String, JsonNode> next() {
            int index = next++;
            if (index >= size) {
                throw new NoSuchElementException();
            }
            return new SimpleEntry<>(names[index], values[index]) {
                @Override
                public JsonNode setValue(JsonNode value) {
                    values[index] = value;
                    return super.setValue(value);
                }
            };
        }

        @Override
        public void remove() {
            next--;
            size--;
            names = names.clone();
            System.arraycopy(names, next + 1, names, next, size - next);
            System.arraycopy(values, next + 1, values, next, size - next);
        }
    }
}
