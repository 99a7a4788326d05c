package dev.singer4j.conformance;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The SDK's packages use only those before them, and its two sides never meet. */
class ArchitectureIT {
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.singer4j");
    private static final List<String> SHARED =
            List.of("protocol", "schema", "config", "catalog", "state", "mapping", "cli");

    private static void forbid(String from, List<String> to) {
        noClasses()
                .that()
                .resideInAPackage("dev.singer4j." + from + "..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        to.stream().map(name -> "dev.singer4j." + name + "..").toArray(String[]::new))
                .check(CLASSES);
    }

    @ParameterizedTest
    @CsvSource({"tap, http", "target, sql"})
    void eachPackageUsesOnlyThoseBeforeIt(String side, String extension) {
        List<String> order =
                Stream.concat(SHARED.stream(), Stream.of(side, extension)).toList();
        for (int i = 0; i < order.size() - 1; i++) {
            forbid(order.get(i), order.subList(i + 1, order.size()));
        }
    }

    @Test
    void theTapAndTargetSidesAreApart() {
        Stream.concat(SHARED.stream(), Stream.of("tap", "http", "target", "sql"))
                .forEach(name -> forbid(name, List.of("pipeline")));
        List.of("tap", "http").forEach(side -> forbid(side, List.of("target", "sql")));
        List.of("target", "sql").forEach(side -> forbid(side, List.of("tap", "http")));
    }
}
