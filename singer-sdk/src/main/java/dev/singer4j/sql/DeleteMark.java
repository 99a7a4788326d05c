package dev.singer4j.sql;

import dev.singer4j.schema.Kind;
import dev.singer4j.schema.Temporals;
import java.math.BigDecimal;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** What a value of {@code _sdc_deleted_at} says of its row. */
enum DeleteMark {
    LIVE,
    DELETED,
    UNCLEAR;

    /** How sources spell "never". */
    private static final Pattern NOT_SET = Pattern.compile("(?i)|false|null|none|0000-00-00[ T0:.Z+]*");

    /** A time, true or a positive number marks a delete, quoted or not. */
    static DeleteMark of(JsonNode value) {
        if (value.isContainer()) {
            return UNCLEAR;
        }
        String text = value.isNull() ? "" : value.asString().strip();
        if (NOT_SET.matcher(text).matches()) {
            return LIVE;
        }
        if (text.equalsIgnoreCase("true") || Temporals.instant(text) != null) {
            return DELETED;
        }
        BigDecimal number = Kind.decimal(text);
        return number == null ? UNCLEAR : number.signum() > 0 ? DELETED : LIVE;
    }
}
