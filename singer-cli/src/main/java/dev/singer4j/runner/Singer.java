package dev.singer4j.runner;

import dev.singer4j.cli.Commands;
import dev.singer4j.cli.Console;
import java.util.List;

/** The {@code singer} executable. */
final class Singer {
    private Singer() {}

    public static void main(String[] args) {
        System.exit(commands().run(Console.system(), args));
    }

    static Commands commands() {
        return new Commands(
                "singer",
                "Runs Singer pipelines, keeps their state, and shows what happened.",
                1,
                List.of(
                        RunCommand.COMMAND,
                        DiscoverCommand.COMMAND,
                        StateCommand.COMMAND,
                        HistoryCommands.RUNS,
                        HistoryCommands.STATUS,
                        UsageCommand.COMMAND,
                        HtmlReport.COMMAND,
                        Scaffolding.INIT,
                        Scaffolding.NEW,
                        Scaffolding.COMPLETION));
    }
}
