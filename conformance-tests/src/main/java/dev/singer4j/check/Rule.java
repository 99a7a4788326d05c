package dev.singer4j.check;

import dev.singer4j.ConfigException;
import dev.singer4j.config.Spelling;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** What is checked. The ids are stable, since users waive rules by them. */
enum Rule {
    ENCODING(
            "stream.encoding",
            Level.ERROR,
            "Output is UTF-8 without a byte order mark",
            "Write stdout as UTF-8, whatever the locale."),
    STRAY_OUTPUT("stream.stray-output", Level.ERROR, "Stdout holds only messages", "Write logs to stderr."),
    JSON(
            "stream.json",
            Level.ERROR,
            "Each line is one whole JSON object",
            "Write each message as compact JSON on one line, with each key once."),
    NON_FINITE(
            "stream.non-finite",
            Level.ERROR,
            "No number is a bare NaN or Infinity",
            "JSON has no such numbers; send null or text."),
    BLANK_LINE(
            "stream.blank-line",
            Level.WARNING,
            "No line is blank",
            "Leave blank lines out; most targets fail on them."),
    UNFINISHED(
            "stream.unfinished",
            Level.ERROR,
            "A promised end marker comes",
            "Find out from its log why the tap stopped early."),
    MESSAGE_FIELD(
            "message.field",
            Level.ERROR,
            "Messages have their required fields",
            "Send the fields that the Singer specification lists for this type."),
    MESSAGE_TYPE(
            "message.type",
            Level.WARNING,
            "Message types are known and in capitals",
            "Send SCHEMA, RECORD, STATE, ACTIVATE_VERSION or BATCH; most targets fail on anything else."),
    SCHEMA_FIRST(
            "schema.first",
            Level.WARNING,
            "A stream's SCHEMA comes first",
            "Send the SCHEMA before the stream's other messages; most targets fail otherwise."),
    SCHEMA_VALID(
            "schema.valid",
            Level.ERROR,
            "Schemas are valid JSON Schema",
            "Correct the schema for one of the drafts from 4 to 2020-12."),
    SCHEMA_PORTABLE(
            "schema.portable",
            Level.WARNING,
            "Schemas mean the same to every target",
            "Give each field a type, resolve references, and write exclusive bounds as numbers."),
    RECORD_SCHEMA(
            "record.schema",
            Level.ERROR,
            "Records match their schema",
            "Convert the value, or send a wider SCHEMA first."),
    RECORD_FORMAT(
            "record.format",
            Level.ERROR,
            "Dates, times and decimals match their format",
            "Send RFC 3339 dates and times, with an offset on a date-time, or drop the format."),
    RECORD_UNDECLARED(
            "record.undeclared",
            Level.WARNING,
            "Records hold only declared fields",
            "Declare the field; many targets drop it otherwise."),
    KEY_DECLARED(
            "key.declared",
            Level.ERROR,
            "Key and bookmark properties are in the schema",
            "Name only top-level properties of the schema."),
    KEY_PRESENT(
            "key.present",
            Level.ERROR,
            "No key is missing or null",
            "Send the key in every record, or declare another."),
    KEY_UNIQUE(
            "key.unique",
            Level.WARNING,
            "No key is repeated",
            "Check that the key identifies a row, and that pages do not overlap; targets keep only one of the records."),
    KEY_STABLE(
            "key.stable",
            Level.WARNING,
            "A stream keeps its key",
            "Send the same key_properties in each SCHEMA of a stream."),
    STATE_BACKWARDS(
            "state.backwards",
            Level.WARNING,
            "Bookmarks never go back",
            "Keep the highest value, comparing times as instants and numbers as numbers."),
    STATE_AHEAD(
            "state.ahead",
            Level.ERROR,
            "Bookmarks do not run ahead of the records",
            "Move a bookmark only after every record below it has been sent. If this run was resumed and looks back, pass its --state."),
    STATE_FUTURE(
            "state.future",
            Level.WARNING,
            "No bookmark lies in the future",
            "Stop a time bookmark at the start of the run; the next run skips everything before it."),
    VERSION_MATCH(
            "version.match",
            Level.ERROR,
            "ACTIVATE_VERSION keeps the records just sent",
            "Put the version that is activated on every record of the stream."),
    VERSION_EARLY(
            "version.early",
            Level.WARNING,
            "ACTIVATE_VERSION follows its records",
            "Send it after the records; a target that obeys it at once empties the table before the reload."),
    BATCH_FILE(
            "batch.file",
            Level.ERROR,
            "BATCH files exist and match their encoding",
            "Close each file before its BATCH message, and label its compression truly."),

    CATALOG_DISCOVERY(
            "catalog.discovery",
            Level.WARNING,
            "--discover prints a catalog",
            "Print one JSON object with a list under \"streams\", and nothing else."),
    CATALOG_VALID(
            "catalog.valid",
            Level.ERROR,
            "The catalog is valid",
            "Give each stream a distinct tap_stream_id, a name, a valid schema, and metadata for fields that it has."),
    CATALOG_MATCH(
            "catalog.match",
            Level.WARNING,
            "The messages agree with the catalog",
            "Take the streams and keys of both from one place."),
    SELECT_FLAG(
            "select.flag",
            Level.WARNING,
            "The catalog is taken from --catalog",
            "Accept --catalog; --properties is deprecated."),
    SELECT_STREAM(
            "select.stream",
            Level.ERROR,
            "Only the selected streams are sent",
            "Obey \"selected\" in each stream's metadata."),
    SELECT_FIELD(
            "select.field",
            Level.ERROR,
            "Deselected fields are left out",
            "Drop deselected fields from records, or mark them \"inclusion\": \"automatic\"."),
    STATE_SENT(
            "state.sent",
            Level.WARNING,
            "Incremental streams leave a bookmark",
            "Send a STATE with the stream's bookmark after its records."),
    STATE_USED(
            "state.used",
            Level.ERROR,
            "A rerun from the final state reads less",
            "Read --state, and send only what is at or after the bookmark."),
    RESUME_LOSS(
            "resume.loss",
            Level.ERROR,
            "Resuming from any STATE loses no record",
            "Move the bookmark of an unsorted stream only at its end, and treat it as an inclusive bound."),
    RESUME_REPEAT(
            "resume.repeat",
            Level.WARNING,
            "Resuming repeats no record that lacks a key",
            "Declare a key, or remember which rows were sent; targets append them again."),
    EXIT_SYNC("exit.sync", Level.ERROR, "Runs with a good config exit 0", "See the tap's log."),
    EXIT_CONFIG(
            "exit.config", Level.ERROR, "A broken config file exits non-zero", "Fail when the config cannot be read."),
    EXIT_SIGTERM(
            "exit.sigterm",
            Level.ERROR,
            "A run that SIGTERM cuts short exits non-zero",
            "Exit non-zero on a signal; a scheduler takes 0 for a finished extract."),
    TAP_SECRET(
            "secret.tap",
            Level.ERROR,
            "No secret is in the tap's output",
            "Keep settings, headers and URLs with keys out of logs, catalogs and state."),
    HTTP_429(
            "http.429",
            Level.ERROR,
            "After HTTP 429, everything is delivered or the run fails",
            "Wait and repeat the request, and fail when the tries run out."),
    HTTP_5XX(
            "http.5xx",
            Level.ERROR,
            "After HTTP 5xx, everything is delivered or the run fails",
            "Repeat the request, and fail when the tries run out."),
    HTTP_401(
            "http.401",
            Level.ERROR,
            "After HTTP 401, everything is delivered or the run fails",
            "Renew the credentials and repeat the request, or fail."),
    HTTP_CUT(
            "http.cut-body",
            Level.ERROR,
            "After a cut body, everything is delivered or the run fails",
            "Use a page only once it has arrived whole; repeat the request, or fail."),

    TARGET_STDOUT(
            "target.stdout",
            Level.ERROR,
            "Stdout holds only states that were sent, in order",
            "Print each STATE's bare value unchanged, and write logs to stderr."),
    TARGET_FINAL_STATE(
            "target.final-state",
            Level.ERROR,
            "The last state is printed",
            "At the end of input, store everything and print the last STATE's value."),
    TARGET_CHECKPOINT(
            "target.checkpoint",
            Level.WARNING,
            "States are printed while input is still open",
            "Store and print from time to time; a crash otherwise costs the whole run."),
    TARGET_ROWS(
            "target.rows",
            Level.ERROR,
            "Every record is stored, once",
            "Store each record, with a key or without, and fail on one that cannot be stored."),
    TARGET_UPSERT(
            "target.upsert",
            Level.ERROR,
            "The last record of a key wins",
            "Upsert by key, in order of arrival, within a run and across runs."),
    TARGET_NAMES(
            "target.names",
            Level.ERROR,
            "Odd names lose no value",
            "Quote identifiers, and give names that collide a column each."),
    TARGET_TEXT(
            "target.text",
            Level.ERROR,
            "Text is stored unchanged",
            "Bind values, and keep empty text apart from null."),
    TARGET_NUMBERS(
            "target.numbers",
            Level.ERROR,
            "Numbers keep every digit",
            "Parse and store numbers as decimals, not as floats."),
    TARGET_TIMES(
            "target.times",
            Level.ERROR,
            "Times keep their instant",
            "Convert by the offset, and keep the microseconds."),
    TARGET_NESTED("target.nested", Level.ERROR, "Objects and lists are stored", "Flatten them, or store them as JSON."),
    TARGET_SCHEMAS(
            "target.schemas",
            Level.ERROR,
            "Each form of JSON Schema is loaded",
            "Store a field whose type is unclear as text or JSON."),
    TARGET_DRIFT(
            "target.drift",
            Level.ERROR,
            "A changed schema loses no value",
            "Add a column for a new field, and widen or add one for a new type."),
    TARGET_PROTOCOL(
            "target.protocol",
            Level.ERROR,
            "What the specification allows is accepted",
            "Read types in any letter case, skip unknown ones, and accept records without a schema."),
    TARGET_VERSIONS(
            "target.versions",
            Level.ERROR,
            "ACTIVATE_VERSION keeps the current rows",
            "Retire only rows of other versions, after storing those that are waiting."),
    TARGET_CUT_INPUT(
            "target.cut-input",
            Level.ERROR,
            "Input that is cut short fails the run",
            "Exit non-zero on a line that cannot be parsed."),
    TARGET_STATE_AHEAD(
            "target.state-ahead",
            Level.ERROR,
            "No state is printed before its records are stored",
            "Commit the records before a STATE, and only then print it."),
    TARGET_RECOVERY(
            "target.recovery",
            Level.ERROR,
            "A run after a kill succeeds",
            "Leave no lock or staging table that stops the next run."),
    TARGET_SECRET(
            "secret.target",
            Level.ERROR,
            "No secret is in the target's output",
            "Keep settings and connection URLs out of logs.");

    static final Set<Rule> OF_STREAMS = Collections.unmodifiableSet(EnumSet.range(ENCODING, BATCH_FILE));
    static final Set<Rule> OF_TAPS = Collections.unmodifiableSet(EnumSet.range(ENCODING, HTTP_CUT));
    static final Set<Rule> OF_TARGETS = Collections.unmodifiableSet(EnumSet.range(TARGET_STDOUT, TARGET_SECRET));

    final String id;

    /** The worst level of its findings. */
    final Level level;

    final String title;
    final String remedy;

    Rule(String id, Level level, String title, String remedy) {
        this.id = id;
        this.level = level;
        this.title = title;
        this.remedy = remedy;
    }

    /** The rules that an id, or a pattern such as {@code http.*}, names. */
    static Set<Rule> named(Collection<String> patterns) {
        Set<Rule> rules = EnumSet.noneOf(Rule.class);
        for (String pattern : patterns) {
            String word = pattern.strip().toLowerCase(Locale.ROOT);
            List<Rule> named = Stream.of(values())
                    .filter(rule -> word.endsWith("*")
                            ? rule.id.startsWith(word.substring(0, word.length() - 1))
                            : rule.id.equals(word))
                    .toList();
            if (named.isEmpty()) {
                throw new ConfigException("There is no rule '" + pattern + "'; "
                        + Spelling.suggestion(
                                        word,
                                        Stream.of(values()).map(rule -> rule.id).toList())
                                .orElse("singer-check rules lists them."));
            }
            rules.addAll(named);
        }
        return rules;
    }
}
