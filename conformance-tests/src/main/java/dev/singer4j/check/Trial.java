package dev.singer4j.check;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A stream to load, and the rule that its outcome belongs to.
 *
 * @param what completes "loading ..."
 */
record Trial(Rule rule, String what, UnaryOperator<Feed> feed) {
    private static final String TEXT = "`v`:{`type`:[`null`,`string`]}";
    private static final String NUMBER = "`v`:{`type`:[`null`,`number`]}";
    private static final String INTEGER = "`v`:{`type`:[`null`,`integer`]}";

    static final Trial PLAIN = new Trial(
            Rule.TARGET_ROWS,
            "plain records",
            feed -> feed.schema(TEXT)
                    .record("`v`:`plain`")
                    .records(120)
                    .state()
                    .records(120)
                    .state()
                    .records(3)
                    .state());

    /** A target does right to refuse this one. */
    static final Trial NULL_KEYS = new Trial(
            Rule.TARGET_ROWS,
            "records with null keys",
            feed -> feed.schema("`id`", "[`null`,`integer`]", "")
                    .record("")
                    .keyed("null", "")
                    .keyed("null", "")
                    .state());

    static final List<Trial> OTHERS = List.of(
            NULL_KEYS,
            new Trial(
                    Rule.TARGET_ROWS,
                    "two streams in turns",
                    feed -> feed.schema("")
                            .keyed("1", "")
                            .inSecondStream(second -> second.schema(TEXT).keyed("1", "`v`:`second`"))
                            .keyed("2", "")
                            .state()
                            .inSecondStream(second -> second.keyed("2", "`v`:`second`"))
                            .keyed("3", "")
                            .state()),
            new Trial(
                    Rule.TARGET_ROWS,
                    "equal records without a key",
                    feed -> feed.schema("", "`integer`", "").records(2).repeat().state()),
            new Trial(
                    Rule.TARGET_ROWS,
                    "the key 0",
                    feed -> feed.schema("").keyed("0", "").keyed("1", "").state()),
            new Trial(
                    Rule.TARGET_ROWS,
                    "text keys that look alike",
                    feed -> feed.schema("`id`", "`string`", "")
                            .keyed("`a`", "")
                            .keyed("`A`", "")
                            .keyed("`7`", "")
                            .keyed("`07`", "")
                            .keyed("``", "")
                            .state()),
            new Trial(
                    Rule.TARGET_ROWS,
                    "keys of two fields",
                    feed -> feed.schema("`id`,`v`", "`string`", TEXT)
                            .keyed("`a,b`", "`v`:`c`")
                            .keyed("`a`", "`v`:`b,c`")
                            .keyed("`a`", "`v`:`d`")
                            .state()),
            new Trial(
                    Rule.TARGET_FINAL_STATE,
                    "a record after the last STATE",
                    feed -> feed.schema("").record("").state().record("")),
            new Trial(
                    Rule.TARGET_FINAL_STATE,
                    "states without records",
                    feed -> feed.schema("").state().state()),
            new Trial(
                    Rule.TARGET_FINAL_STATE,
                    "a state with a fraction",
                    feed -> feed.schema("").record("").state("`at`:1767225600.25,`name`:`Zoë`")),
            new Trial(
                    Rule.TARGET_UPSERT,
                    "a key twice in one run",
                    feed -> feed.schema("")
                            .superseded("1")
                            .keyed("2", "")
                            .keyed("1", "")
                            .state()),
            new Trial(
                    Rule.TARGET_UPSERT,
                    "a key again in a later run",
                    feed -> feed.schema("")
                            .superseded("1")
                            .keyed("2", "")
                            .nextRun()
                            .keyed("1", "")
                            .state()),
            new Trial(
                    Rule.TARGET_NAMES,
                    "an odd stream name",
                    feed -> feed.namedAfter("Order's Lines v2.")
                            .schema("")
                            .record("")
                            .state()),
            named("odd field names", "order", "camelCase", "with space", "größe", "2nd", "it's"),
            named("a field name with a quote", "say \\`hi\\`"),
            named("field names that differ in case", "value", "Value"),
            named("field names that differ in punctuation", "a-b", "a_b", "a b"),
            values(
                    Rule.TARGET_TEXT,
                    "odd text",
                    TEXT,
                    "`007`",
                    "` padded `",
                    "`NULL`",
                    "`a,b;\\t\\`c\\`'); --`",
                    "`back\\\\slash \\\\N`",
                    "`one\\ntwo\\r\\nthree`",
                    "`é 中 \uD83D\uDE00`"),
            values(Rule.TARGET_TEXT, "empty text and null", TEXT, "``", "null"),
            values(Rule.TARGET_NUMBERS, "64-bit integers", INTEGER, "9007199254740993", "-9223372036854775807"),
            values(Rule.TARGET_NUMBERS, "long decimals", NUMBER, "0.1", "1234567890.0123456789"),
            values(Rule.TARGET_NUMBERS, "a multiple of 0.01", "`v`:{`type`:`number`,`multipleOf`:0.01}", "19.99"),
            values(
                    Rule.TARGET_TIMES,
                    "date-times with offsets",
                    "`v`:{`type`:`string`,`format`:`date-time`}",
                    "`2026-03-01T10:00:00+05:30`",
                    "`2026-03-01T10:00:00.123456Z`"),
            values(
                    Rule.TARGET_NESTED,
                    "an object",
                    "`v`:{`type`:`object`,`properties`:{`a`:{`type`:`object`,`properties`:{`b`:{`type`:`string`}}}}}",
                    "{`a`:{`b`:`inner`}}"),
            values(Rule.TARGET_NESTED, "an object without properties", "`v`:{`type`:`object`}", "{`a`:`inner`}"),
            values(
                    Rule.TARGET_NESTED,
                    "a list of objects",
                    "`v`:{`type`:`array`,`items`:{`type`:`object`,`properties`:{`a`:{`type`:`string`}}}}",
                    "[{`a`:`first`},{`a`:`second`}]"),
            values(
                    Rule.TARGET_SCHEMAS,
                    "a field declared with anyOf",
                    "`v`:{`anyOf`:[{`type`:`integer`},{`type`:`null`}]}",
                    "4711"),
            // The ids 0 and 1 would pass for stored booleans.
            new Trial(
                    Rule.TARGET_SCHEMAS,
                    "booleans",
                    feed -> feed.schema("`v`:{`type`:[`null`,`boolean`]}")
                            .keyed("11", "`v`:true")
                            .keyed("12", "`v`:false")
                            .keyed("13", "`v`:null")
                            .state()),
            values(Rule.TARGET_SCHEMAS, "a field without a type", "`v`:{}", "`anything`"),
            values(
                    Rule.TARGET_SCHEMAS,
                    "a field of two types",
                    "`v`:{`type`:[`integer`,`string`]}",
                    "4711",
                    "`12 pcs`"),
            values(
                    Rule.TARGET_SCHEMAS,
                    "a bound in draft 4's form",
                    "`v`:{`type`:`integer`,`maximum`:9999,`exclusiveMaximum`:true}",
                    "4711"),
            new Trial(
                    Rule.TARGET_DRIFT,
                    "a new field",
                    feed -> feed.schema("")
                            .record("")
                            .schema(TEXT)
                            .record("`v`:`new`")
                            .state()),
            new Trial(
                    Rule.TARGET_DRIFT,
                    "a field that turns from integer to text",
                    feed -> feed.schema(INTEGER)
                            .record("`v`:4711")
                            .nextRun()
                            .schema(TEXT)
                            .record("`v`:`007`")
                            .state()),
            new Trial(
                    Rule.TARGET_PROTOCOL,
                    "a type in lower case",
                    feed -> feed.schema("").ofType("record").state()),
            new Trial(
                    Rule.TARGET_PROTOCOL,
                    "an unknown type of message",
                    feed -> feed.schema("").line("{`type`:`REMARK`}").record("").state()),
            new Trial(
                    Rule.TARGET_PROTOCOL,
                    "a record without a SCHEMA",
                    feed -> feed.record("").state()),
            new Trial(
                    Rule.TARGET_VERSIONS,
                    "a new version",
                    feed -> feed.schema("")
                            .version(1)
                            .unwatched("1")
                            .unwatched("2")
                            .activate()
                            .nextRun()
                            .version(2)
                            .keyed("1", "")
                            .keyed("3", "")
                            .activate()
                            .state()));

    private static Trial values(Rule rule, String what, String property, String... values) {
        return new Trial(rule, what, feed -> {
            feed.schema(property);
            Stream.of(values).forEach(value -> feed.record("`v`:" + value));
            return feed.state();
        });
    }

    private static Trial named(String what, String... names) {
        return new Trial(
                Rule.TARGET_NAMES,
                what,
                feed -> feed.schema(Stream.of(names)
                                .map(name -> "`" + name + "`:{`type`:[`null`,`string`]}")
                                .collect(joining(",")))
                        .record(IntStream.range(0, names.length)
                                .mapToObj(i -> "`" + names[i] + "`:`value " + i + "`")
                                .collect(joining(",")))
                        .state());
    }
}
