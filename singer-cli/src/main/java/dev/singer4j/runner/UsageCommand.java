package dev.singer4j.runner;

import dev.singer4j.cli.Arguments;
import dev.singer4j.cli.Commands;
import dev.singer4j.cli.Console;
import dev.singer4j.cli.Flag;
import dev.singer4j.cli.Log;
import dev.singer4j.protocol.Json;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** {@code singer usage}. */
final class UsageCommand {
    private static final Flag PRICE = new Flag(
            List.of("--price-per-million", "--price"), "PRICE", "Show what that price for a million rows comes to.");

    static final Commands.Command COMMAND = new Commands.Command(
            "usage",
            "[NAME...]",
            "Show the rows moved and the distinct keys seen in each month.",
            List.of(Project.FILE, Project.ENVIRONMENT, PRICE, HistoryCommands.JSON),
            UsageCommand::run);

    private UsageCommand() {}

    private static int run(Arguments arguments, Console console, Log log) {
        Optional<BigDecimal> price = arguments
                .value(PRICE)
                .map(text -> Optional.of(text)
                        .filter(number -> number.matches("\\d{1,12}(\\.\\d{1,12})?"))
                        .map(BigDecimal::new)
                        .orElseThrow(() ->
                                new Arguments.UsageException("--price-per-million must be a number such as 2.50")));
        Map<List<String>, long[]> totals = new LinkedHashMap<>();
        try (History history = new History()) {
            for (ObjectNode stream : history.usage(new Project(arguments, console).environment)) {
                if (arguments.operands().isEmpty()
                        || arguments.operands().contains(stream.get("pipeline").asString())) {
                    long[] total = totals.computeIfAbsent(
                            List.of(
                                    stream.get("month").asString(),
                                    stream.get("pipeline").asString()),
                            key -> new long[2]);
                    total[0] += stream.get("rows").asLong();
                    total[1] += Math.min(
                            stream.get("rows").asLong(),
                            stream.get("keyless").asLong()
                                    + Sketches.estimate(stream.get("sketch").asString()));
                }
            }
        }
        ArrayNode json = Json.array();
        TextTable table = price.isPresent()
                ? new TextTable("month", "pipeline", "rows moved", "distinct keys", "cost by rows", "cost by keys")
                : new TextTable("month", "pipeline", "rows moved", "distinct keys");
        totals.forEach((key, total) -> {
            List<BigDecimal> costs = LongStream.of(total)
                    .mapToObj(count -> price.orElse(BigDecimal.ZERO)
                            .multiply(BigDecimal.valueOf(count, 6))
                            .setScale(2, RoundingMode.HALF_UP))
                    .toList();
            table.add(key.get(0), key.get(1), total[0], total[1], costs.get(0), costs.get(1));
            ObjectNode month = json.addObject()
                    .put("month", key.get(0))
                    .put("pipeline", key.get(1))
                    .put("rows", total[0])
                    .put("distinct_keys", total[1])
                    .put("standard_error_percent", new BigDecimal(Sketches.STANDARD_ERROR));
            price.ifPresent(given -> month.put("cost_by_rows", costs.get(0)).put("cost_by_keys", costs.get(1)));
        });
        console.print(
                arguments.has(HistoryCommands.JSON)
                        ? json.toPrettyString()
                        : table + "\n\nDistinct keys are an estimate, with a standard error of "
                                + Sketches.STANDARD_ERROR
                                + "%. A row without a key counts each time. Months are in UTC.");
        return 0;
    }
}
