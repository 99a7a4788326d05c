package dev.singer4j.simulation;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.singer4j.simulation.model.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.ExtendWith;

/** Months of scheduled runs over sources that change. After each run, the table is right or the run has said why not. */
@ExtendWith(MariaDbTurn.class)
class SimulationIT {
    private static final Options OPTIONS = Options.fromProperties();
    private static final Tally TALLY = new Tally();
    private static final ExecutorService WORKERS = Executors.newFixedThreadPool(OPTIONS.parallel());

    @Test
    void sharesNoCodeWithTheProduct() {
        String own = SimulationIT.class.getPackageName();
        noClasses()
                .should()
                .dependOnClassesThat(resideInAPackage("dev.singer4j..").and(not(resideInAPackage(own + ".."))))
                .check(new ClassFileImporter().importPackages(own));
    }

    @TestFactory
    List<DynamicTest> everyRunLeavesTheRightTableOrNamesTheCause() {
        Arrays.stream(Server.values())
                .filter(server -> !server.isThere())
                .forEach(server ->
                        System.out.println(server.variable() + " is not set, so SQLite takes that server's place."));
        return OPTIONS.seeds().stream()
                .map(seed -> {
                    Future<Optional<AssertionError>> failure = WORKERS.submit(() -> play(seed));
                    return DynamicTest.dynamicTest(titleOf(seed), () -> {
                        if (failure.get().isPresent()) {
                            throw failure.get().get();
                        }
                    });
                })
                .toList();
    }

    @AfterAll
    static void summarise() {
        WORKERS.shutdownNow();
        System.out.println(TALLY);
    }

    private static String titleOf(long seed) {
        return "Seed " + seed + " (" + Setup.of(seed) + ")";
    }

    /** The folder of a history that fails is kept. */
    private static Optional<AssertionError> play(long seed) throws IOException {
        Path folder = OPTIONS.folder().resolve("seed-" + seed);
        remove(folder);
        History history = new History(seed, Files.createDirectories(folder), OPTIONS, TALLY);
        TALLY.count(Tally.HISTORIES);
        try {
            history.play();
        } catch (Finding finding) {
            TALLY.count(finding.type.plural);
            return Optional.of(new AssertionError(report(seed, folder, history, finding.getMessage())));
        } catch (Exception e) {
            return Optional.of(new AssertionError(report(seed, folder, history, "The simulation broke: " + e), e));
        }
        TALLY.count(Tally.PASSED);
        System.out.println(titleOf(seed) + " passed.");
        remove(folder);
        return Optional.empty();
    }

    /** Prints the whole story at once, since a long simulation has yet to end, and gives its conclusion. */
    private static String report(long seed, Path folder, History history, String finding) throws IOException {
        String conclusion = "%s failed. %s\nRun it alone with -Dsimulation.seed=%d. Its files are in %s."
                .formatted(titleOf(seed), finding, seed, folder);
        String story = titleOf(seed) + "\n" + String.join("\n", history.log()) + "\n" + conclusion + "\n";
        Files.writeString(folder.resolve("history.txt"), story);
        System.out.println("\n" + story);
        return conclusion;
    }

    private static void remove(Path folder) throws IOException {
        if (Files.exists(folder)) {
            try (Stream<Path> files = Files.walk(folder)) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(file);
                }
            }
        }
    }
}
