package dev.singer4j.simulation.database;

import dev.singer4j.simulation.model.Dice;
import dev.singer4j.simulation.model.Kind;
import java.util.List;

/** The type of a source column, apart from any database's name for it. */
enum ColumnType {
    TEXT(Kind.TEXT),
    /** A text column that holds only whole numbers. */
    DIGITS(Kind.TEXT),
    INTEGER(Kind.INTEGER),
    MONEY(Kind.DECIMAL),
    /** A decimal with more digits than money has, on both sides of the point. */
    RATE(Kind.DECIMAL),
    FLOAT(Kind.NUMBER),
    DATE(Kind.DATE),
    LOCAL_TIME(Kind.LOCAL_TIME),
    INSTANT(Kind.INSTANT);

    final Kind kind;

    ColumnType(Kind kind) {
        this.kind = kind;
    }

    /** The types that a column of this one can be changed to. */
    List<ColumnType> successors() {
        return switch (this) {
            case DIGITS -> List.of(INTEGER);
            case INTEGER -> List.of(TEXT, MONEY);
            case MONEY -> List.of(RATE);
            case LOCAL_TIME -> List.of(INSTANT);
            case TEXT, RATE, FLOAT, DATE, INSTANT -> List.of();
        };
    }

    String literal(Dice dice) {
        return switch (this) {
            case TEXT -> "'" + dice.text().replace("'", "''") + "'";
            case DIGITS -> "'" + dice.between(1, 9999) + "'";
            case INTEGER -> String.valueOf(dice.between(-50, 9999));
            case MONEY, FLOAT -> dice.decimal(2).toPlainString();
            case RATE -> dice.decimal(4).toPlainString();
            case DATE -> "'" + dice.date() + "'";
            case LOCAL_TIME, INSTANT -> "'" + dice.date() + " " + dice.between(10, 23) + ":30:15'";
        };
    }
}
