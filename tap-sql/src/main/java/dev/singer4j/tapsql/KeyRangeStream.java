package dev.singer4j.tapsql;

import dev.singer4j.catalog.CatalogEntry;
import dev.singer4j.tap.ResumableStream;
import dev.singer4j.tap.TapStream;
import tools.jackson.databind.JsonNode;

/** Reads a whole table in the order of its primary key. Only a broken run leaves a bookmark. */
final class KeyRangeStream extends ResumableStream {
    private final Extract extract;

    KeyRangeStream(Extract extract) {
        super(extract.relation().name());
        this.extract = extract;
    }

    @Override
    protected TapStream chosenBy(CatalogEntry entry) {
        return extract.chosenBy(entry).stream();
    }

    @Override
    protected boolean isFullTable() {
        return true;
    }

    @Override
    protected Reading open(JsonNode bookmark) {
        return new TablePass(extract, bookmark);
    }
}
