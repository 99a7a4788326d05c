package dev.singer4j.check;

import dev.singer4j.ConfigException;
import dev.singer4j.catalog.Catalog;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/** Checks a tap by running it many times. Its source should be small, and should not change meanwhile. */
public final class TapCheck extends Check {
    static final int RECORD_LIMIT = 500_000;
    private static final String NO_RECORDS = "The source has no records.";

    private final Launch launch;
    private Optional<Path> catalogFile = Optional.empty();
    private Optional<String> proxySetting = Optional.empty();
    private int recordLimit = RECORD_LIMIT;

    public TapCheck(Launch launch) {
        super(Rule.OF_TAPS);
        this.launch = launch;
    }

    /** Runs with this catalog's choices, instead of with every discovered stream selected. */
    public TapCheck catalog(Path file) {
        catalogFile = Optional.of(file);
        return this;
    }

    /** Routes the base URL in this setting, whose key may be dotted, through a proxy that injects faults. */
    public TapCheck proxySetting(String key) {
        proxySetting = Optional.of(key);
        return this;
    }

    /** Stops each run after this many records. */
    public TapCheck recordLimit(int records) {
        recordLimit = records;
        return this;
    }

    @Override
    String inspect(Findings findings) {
        try (Subject subject = new Subject(launch, findings, Rule.TAP_SECRET);
                ConfigCopy config = new ConfigCopy(launch, subject);
                FaultProxy proxy = proxySetting.map(key -> route(config, key)).orElse(null)) {
            inspect(new TapRuns(subject, config.arguments(), recordLimit, findings), proxy);
        }
        return String.join(" ", launch.command());
    }

    private static FaultProxy route(ConfigCopy config, String key) {
        HttpUrl url = HttpUrl.parse(config.text(key));
        if (url == null) {
            throw new ConfigException(
                    "The config has no http:// or https:// URL under '" + key + "' to route through the proxy.");
        }
        FaultProxy proxy = new FaultProxy(url);
        config.set(key, config.text(key).replaceFirst("^\\s*\\w+://([^/?#]*@)?[^/?#]*", "http://$1" + proxy.address()));
        return proxy;
    }

    private void inspect(TapRuns runs, @Nullable FaultProxy proxy) {
        Findings findings = runs.findings;
        Optional<Catalog> chosen = catalogFile.map(Catalog::read);
        CatalogRules catalogRules = new CatalogRules(findings);
        Optional<Catalog> discovered = catalogRules.check(runs.discover());
        Optional<Catalog> catalog = chosen.or(() -> discovered.map(all -> all.map(entry -> entry.withSelected(true))));

        Extract first =
                runs.establishBaseline(catalog, () -> Optional.ofNullable(proxy).ifPresent(known -> known.reset(null)));
        List<FaultProxy.Call> calls = proxy == null ? List.of() : proxy.weightiestCalls();
        catalog.ifPresent(known -> catalogRules.compare(known, first));
        if (first.sourceIsEmpty()) {
            findings.untried(NO_RECORDS, Rule.SELECT_FLAG, Rule.SELECT_STREAM, Rule.SELECT_FIELD, Rule.EXIT_CONFIG);
            findings.untried(NO_RECORDS, rulesOfFurtherRuns());
            return;
        }
        if (catalog.isPresent() && findings.wants(Rule.SELECT_FLAG, Rule.SELECT_STREAM, Rule.SELECT_FIELD)) {
            SelectionRules selection = new SelectionRules(runs, catalog.get());
            selection.checkStreams();
            when(findings.wants(Rule.SELECT_FIELD), selection::checkFields);
        }
        when(findings.wants(Rule.EXIT_CONFIG), () -> ExitRules.checkBrokenConfig(runs));
        if (calls.isEmpty()) {
            findings.untried(
                    proxy == null ? "It needs --proxy-setting." : "No request came through the proxy.",
                    FaultRules.rules());
        }
        if (!runs.finished(first, rulesOfFurtherRuns())) {
            return;
        }
        ResumeRules resuming = new ResumeRules(runs, catalog);
        resuming.checkFinalState();
        when(findings.wants(Rule.RESUME_LOSS, Rule.RESUME_REPEAT), resuming::checkIntermediateStates);
        when(findings.wants(Rule.EXIT_SIGTERM), () -> ExitRules.checkSigterm(runs));
        if (proxy != null && !calls.isEmpty()) {
            new FaultRules(runs, proxy, calls).check();
        }
    }

    private static Rule[] rulesOfFurtherRuns() {
        return EnumSet.range(Rule.STATE_SENT, Rule.HTTP_CUT).stream()
                .filter(rule -> rule != Rule.EXIT_CONFIG && rule != Rule.TAP_SECRET)
                .toArray(Rule[]::new);
    }

    private static void when(boolean wanted, Runnable step) {
        if (wanted) {
            step.run();
        }
    }
}
