package dev.singer4j.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class TargetRulesIT {
    private static final String PASSWORD = "hunter2-password";

    @TempDir
    Path folder;

    private TargetCheck check(String fault) throws IOException {
        Path config = Files.writeString(
                folder.resolve("config.json"), "{\"url\": \"db://user:" + PASSWORD + "@127.0.0.1/x\"}");
        return new TargetCheck(
                Launch.of(FaultyTarget.class, fault).withConfig(config).in(folder));
    }

    static Set<Rule> rules() {
        return Rule.OF_TARGETS;
    }

    @ParameterizedTest
    @MethodSource("rules")
    void aTargetWithTheFaultTripsTheRule(Rule rule) throws IOException {
        Report report =
                check(rule.id).readBack(ReadBack.folder(folder)).only(rule.id).run();
        assertThat(Verdicts.with(report, rule.level == Level.ERROR ? Report.Status.ERROR : Report.Status.WARNING))
                .as(Verdicts.text(report))
                .containsExactly(rule.id);
        assertThat(Verdicts.text(report)).doesNotContain(PASSWORD);
    }

    @ParameterizedTest
    @CsvSource({"target.last-stream,target.rows", "target.booleans,target.schemas", "target.batches,target.state-ahead"
    })
    void aSubtlerFaultTripsItsRule(String fault, String rule) throws IOException {
        assertThat(Verdicts.with(
                        check(fault)
                                .readBack(ReadBack.folder(folder))
                                .only(rule)
                                .run(),
                        Report.Status.ERROR))
                .containsExactly(rule);
    }

    @Test
    void aReadBackFolderThatDoesNotExistIsNotTheTargetsFault() throws IOException {
        assertThatThrownBy(check("none").readBack(ReadBack.folder(folder.resolve("typo")))::run)
                .hasMessageContaining("typo does not exist");
    }

    @Test
    void aSoundTargetPassesEveryRuleWhenReadBackByACommand() throws IOException {
        Report report = check("none")
                .readBack(ReadBack.command("cat '" + folder + "'/*\"$1\".jsonl 2>/dev/null || true"))
                .run();
        assertThat(Verdicts.with(report, Report.Status.PASSED))
                .as(Verdicts.text(report))
                .hasSameSizeAs(rules());
    }

    @Test
    void withoutReadBackTheRulesOnRowsAreSkipped() throws IOException {
        Report report = check("target.numbers")
                .only("target.numbers", "target.state-ahead", "target.stdout")
                .run();
        assertThat(Verdicts.with(report, Report.Status.SKIPPED))
                .containsExactly("target.numbers", "target.state-ahead");
    }
}
