package dev.singer4j.sql;

import static java.util.Objects.requireNonNull;

import dev.singer4j.DataException;
import dev.singer4j.protocol.Json;
import dev.singer4j.protocol.RecordMessage;
import dev.singer4j.schema.FieldType;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.NullNode;
import tools.jackson.databind.node.ObjectNode;

/** Brings a stream's tables and its records to fit each other, as far as the contract allows. */
final class Shaper {
    /**
     * What became of a record. Unless it was dropped, its rows are in the builder.
     *
     * @param record what is left of it, if a part was discarded
     */
    record Outcome(
            boolean dropped,
            Contract.Mode mode,
            String reason,
            @Nullable ObjectNode record) {
        static final Outcome WHOLE = new Outcome(false, Contract.Mode.EVOLVE, "", null);
    }

    /** Each level of lists takes a pass for its table, and a few for its columns. */
    private static final int MAX_PASSES = 2 * Json.MAX_DEPTH;

    /** After this many records that changed the tables, it pays to look at many before changing them again. */
    private static final int STEADY_DRIFT = 8;

    private final Layout layout;
    private final StreamLoad.Parts parts;
    private final Evolution evolution;
    private final TypeChoice types;
    private final Runnable writeOut;
    private LoadRules rules;
    private int changes;
    private boolean declaredMore;
    final RowBuilder builder;

    /** {@code writeOut} writes every waiting row, which has to precede any change to the layout. */
    Shaper(Workspace work, Layout layout, LoadRules rules, StreamLoad.Parts parts, Runnable writeOut) {
        this.layout = layout;
        this.rules = rules;
        this.parts = parts;
        this.evolution = parts.evolution();
        this.writeOut = writeOut;
        types = new TypeChoice(work.db.dialect());
        builder = new RowBuilder(
                layout, work.run, types, parts.hints(), rules.settings().get(LoadSettings.MAX_NESTING));
    }

    /** Brings the layout to what a schema declares, and returns the columns that it lists. What a contract discards is left out. */
    Set<Column> declare(FieldType type, LoadRules current) {
        rules = current;
        declaration(type).listed().forEach(listed -> parts.retyping().follow(listed, rules, writeOut));
        while (true) {
            Declaration declaration = declaration(type);
            List<Need> allowed = declaration.needs().stream()
                    .filter(need ->
                            judge(need, () -> "The SCHEMA of stream '" + layout.stream + "'") == Contract.Mode.EVOLVE)
                    .toList();
            if (allowed.isEmpty()) {
                declaration.listed().stream()
                        .filter(listed -> listed.base().index >= listed.table().storedColumns)
                        .forEach(listed -> parts.retyping().follow(listed, rules, writeOut));
                return declaration.listed().stream()
                        .map(Declaration.Listed::base)
                        .collect(Collectors.toSet());
            }
            declaredMore |= !rules.inferredSchema() && allowed.stream().anyMatch(need -> !need.isMetadata());
            writeOut.run();
            evolution.meet(allowed, rules);
        }
    }

    private Declaration declaration(FieldType type) {
        return new Declaration(
                layout, type, types, parts.hints(), rules.settings().get(LoadSettings.MAX_NESTING));
    }

    /** Whether the source has declared a field that had no column. */
    boolean declaredMore() {
        return declaredMore;
    }

    boolean isDrifting() {
        return changes >= STEADY_DRIFT;
    }

    /** Adds at once what these records need and the contract allows. No row may be waiting. */
    void prepare(List<ObjectNode> records) {
        changes = 0;
        for (ObjectNode record : records) {
            for (int passes = 0;
                    passes < MAX_PASSES
                            && !builder.build(record)
                            && builder.needs.stream().allMatch(this::isAllowed);
                    passes++) {
                evolution.meet(builder.needs, rules);
                changes++;
            }
        }
        evolution.store();
    }

    private boolean isAllowed(Need need) {
        return rules.contract().judge(need).mode() == Contract.Mode.EVOLVE;
    }

    Outcome shape(RecordMessage message) {
        return builder.build(message.record()) ? Outcome.WHOLE : reshape(message);
    }

    private Outcome reshape(RecordMessage message) {
        Outcome outcome = Outcome.WHOLE;
        int passes = 0;
        ObjectNode record = rules.contract().discards() ? message.record().deepCopy() : message.record();
        while (!builder.build(record)) {
            boolean pruned = false;
            for (Need need : builder.needs) {
                Contract.Mode mode = judge(need, () -> message.place(rules.keys()));
                Need.Site site = requireNonNull(need.site());
                if (mode == Contract.Mode.DISCARD_ROW && site.list() == null && !need.isTable()) {
                    return new Outcome(true, mode, need.describe(), null);
                }
                if (mode != Contract.Mode.EVOLVE) {
                    prune(need, site, mode);
                    outcome = new Outcome(false, mode, need.describe(), record);
                    pruned = true;
                }
            }
            if (!pruned) {
                if (++passes > MAX_PASSES) {
                    throw new DataException(message.place(rules.keys()) + " "
                            + builder.needs.get(0).describe() + ", which no column can hold.");
                }
                writeOut.run();
                evolution.meet(builder.needs, rules);
                evolution.store();
                changes++;
            }
        }
        return outcome;
    }

    private Contract.Mode judge(Need need, Supplier<String> subject) {
        Contract.Verdict verdict = rules.contract().judge(need);
        if (verdict.mode() == Contract.Mode.FREEZE) {
            throw Contract.violation(subject.get(), need, verdict);
        }
        return verdict.mode();
    }

    /** Under discard_row, a new table's rows are the list itself, and the parent still loads. */
    private static void prune(Need need, Need.Site site, Contract.Mode mode) {
        if (mode == Contract.Mode.DISCARD_ROW && !need.isTable()) {
            requireNonNull(site.list()).set(site.position(), MissingNode.getInstance());
        } else if (site.holder() != null) {
            site.holder().remove(need.slot().path.get(need.slot().path.size() - 1));
        } else {
            requireNonNull(site.list()).set(site.position(), NullNode.getInstance());
        }
    }
}
