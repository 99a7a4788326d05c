package dev.singer4j.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Odd taps, each a few lines of shell. */
class ScriptedTapsIT {
    private static final String PRELUDE = """
            say() { echo "$1" | tr "'" '"'; }
            record() { say "{'type':'RECORD','stream':'${2:-s}','record':{'id':$1}}"; }
            state() { say "{'type':'STATE','value':{'bookmarks':{'s':{'id':$1}}}}"; }
            from=0
            while [ $# -gt 0 ]; do
              case $1 in
                --about) exit 2 ;;
                --discover) say "{'streams':[{'tap_stream_id':'kids','stream':'kids','schema':{}},{'tap_stream_id':'s','stream':'s','schema':{}}]}"; exit ;;
                --config) config=$2 ;;
                --catalog) catalog=$2 ;;
                --state) from=$(tr -dc 0-9 <"$2") ;;
              esac
              shift
            done
            say "{'type':'SCHEMA','stream':'s','key_properties':['id'],'bookmark_properties':['id'],'schema':{}}"
            """;

    @TempDir
    Path folder;

    private Launch tap(String script) {
        return Launch.of("sh", "-c", PRELUDE + script, "tap").in(folder);
    }

    private Launch tap(String script, String config) throws IOException {
        return tap(script).withConfig(Files.writeString(folder.resolve("config.json"), config.replace('\'', '"')));
    }

    private static Report check(Launch launch, String... rules) {
        return new TapCheck(launch).only(rules).run();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            {'private_key':'-----BEGIN KEY-----\\nhunter2aaa\\nhunter2bbb\\n'} | echo hunter2bbb                    | hunter2
            {'dsn':'host=db password=hunter2xyz'}                            | echo hunter2xyz                    | hunter2
            {'odbc':'Server=db;Pwd={hunter2;xyz}'}                           | echo 'hunter2;xyz'                 | hunter2
            {'password':'hunter2xyz'}                                        | echo Ym9iOmh1bnRlcjJ4eXo=          | bnRlcjJ4
            {'password':'hunter2xyz'}                                        | echo YW5uYTpodW50ZXIyeHl6          | dW50ZXIy
            {'token':'old-token'} | sed -i s/old-token/hunter2new/ $config; echo hunter2new                       | hunter2
            """)
    void aLoggedSecretIsFoundAndMasked(String config, String log, String telltale) throws IOException {
        Files.writeString(folder.resolve("log.sh"), log);
        Report report = check(tap("record 1; . ./log.sh >&2; exit 1", config), "secret.tap", "exit.sync");
        assertThat(Verdicts.broken(report)).containsExactly("exit.sync", "secret.tap");
        assertThat(Verdicts.text(report)).doesNotContain(telltale);
    }

    @Test
    void aNamedSecretMayBeDottedOrAnObjectButMustExist() throws IOException {
        Launch launch = tap("record 1; cat $config >&2", "{'api':{'code':'hunter2xyz'}}");
        for (String key : List.of("api.code", "api")) {
            assertThat(Verdicts.text(check(launch.withSecrets(List.of(key)), "secret.tap")))
                    .contains("{\"code\":\"***\"}");
        }
        assertThatThrownBy(() -> check(launch.withSecrets(List.of("api.cod")), "secret.tap"))
                .hasMessageContaining("no setting 'api.cod'");
    }

    @Test
    void aLoginMethodOrAFilesPathIsNoSecret() throws IOException {
        Launch launch = tap(
                "record 1; echo oauth2 /etc/sa.json >&2",
                "{'auth':'oauth2','credentials':'/etc/sa.json','token':'hunter2xyz'}");
        assertThat(check(launch, "secret.tap").passed()).isTrue();
    }

    @Test
    void aHalfWrittenConfigCostsNeitherTheReportNorTheOriginal() throws IOException {
        assertThat(check(tap("grep -q days $config && record 1; echo { >$config", "{'days':1}"), "exit.sync")
                        .passed())
                .isTrue();
        assertThat(folder.resolve("config.json")).hasContent("{\"days\":1}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"record 1; sleep 600", "[ $from = 0 ] || sleep 600; record 1; record 2; state 2"})
    void aHangIsAWarning(String script) {
        Report report = check(tap(script).withTimeLimit(Duration.ofSeconds(2)), "exit.sync", "state.used");
        assertThat(Verdicts.with(report, Report.Status.WARNING)).containsExactly("exit.sync");
        assertThat(Verdicts.with(report, Report.Status.SKIPPED)).containsExactly("state.used");
    }

    @Test
    void aCheckThatTriedNoRuleCouldNotRun() {
        assertThatThrownBy(() -> check(tap("record 1; exit 1"), "resume.*"))
                .hasMessageContaining("No rule could be tried");
    }

    @Test
    void aDetachedChildThatHoldsThePipeIsNotWaitedFor() throws IOException {
        Report report = check(tap("record 1; setsid sleep 600 & echo $! >pid; sleep 0.3"), "exit.sync");
        ProcessHandle child = ProcessHandle.of(
                        Long.parseLong(Files.readString(folder.resolve("pid")).strip()))
                .orElseThrow();
        assertThat(child.destroy()).isTrue();
        assertThat(report.passed()).isTrue();
    }

    @Test
    void aQuickTapIsResumedFromEveryState() {
        Report report = check(
                tap("for i in $(seq $((from + 1)) 11); do record $i; state $((i + (i == 2))); done"), "resume.loss");
        assertThat(Verdicts.text(report)).contains("It lost 1 of 11 records", "from 9 of 9 states");
    }

    @Test
    void aLookBackOverTheWholeSourceStillUsesTheState() {
        Report report =
                check(tap("for i in 1 2 3; do [ $i -lt $((from - 7)) ] || record $i; done; state 3"), "state.used");
        assertThat(Verdicts.with(report, Report.Status.PASSED)).containsExactly("state.used");
    }

    @Test
    void aChildStreamMayNeedItsParent() {
        String script = """
                selected() { sed 's/"tap_stream_id"/\\n/g' $catalog | grep "\\"$1\\"" | grep -q '"selected":true'; }
                selected s || exit 1
                selected kids && record 1 kids
                record 1
                """;
        assertThat(Verdicts.with(check(tap(script), "exit.sync", "select.stream"), Report.Status.PASSED))
                .containsExactly("select.stream", "exit.sync");
    }

    @Test
    void aTapWithoutAConfigIsNotGivenABrokenOne() {
        assertThat(Verdicts.with(check(tap("record 1"), "exit.config", "exit.sync"), Report.Status.SKIPPED))
                .containsExactly("exit.config");
    }
}
