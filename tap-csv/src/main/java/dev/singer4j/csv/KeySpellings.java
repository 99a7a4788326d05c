package dev.singer4j.csv;

import dev.singer4j.schema.ContentHash;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** Finds two spellings, such as 1.1 and 1.10, that a typed key column would make one key. */
final class KeySpellings {
    /** A row whose key an earlier row has in another spelling. */
    record Collision(DataFile file, long line, List<String> spelling) {}

    private KeySpellings() {}

    /** The hash of a record's key, by its values. */
    static long hash(ObjectNode record, List<String> keys) {
        long hash = 0;
        for (String key : keys) {
            hash = ContentHash.combine(hash, ContentHash.of(record.path(key)));
        }
        return hash;
    }

    /** Only the keys at the indexes in {@code compared} count by their spelling. */
    static Optional<Collision> find(List<FileRead> reads, List<String> keys, BitSet compared) {
        LongMap spellings = new LongMap();
        List<Collision> found = new ArrayList<>();
        for (FileRead read : reads) {
            read.survey.scan((number, row, record) -> {
                List<String> cells = read.survey.keyCells(row);
                long spelling = compared.stream()
                                .mapToLong(i -> ContentHash.of(cells.get(i)))
                                .reduce(0, ContentHash::combine)
                        | 1;
                long key = hash(record, keys);
                long before = spellings.get(key);
                if (before != 0 && before != spelling && found.isEmpty()) {
                    found.add(new Collision(read.file(), row.line(), cells));
                }
                spellings.put(key, spelling);
            });
        }
        return found.stream().findFirst();
    }
}
