package dev.singer4j.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Follows the two tutorials, outside this build. */
class ArchetypeIT {
    @TempDir
    Path folder;

    /** Generates and builds the project, which runs its tests, and returns its connector's source without the imports. */
    private String follow(String kind, String name, String mainClass) throws IOException {
        String tutorial = Files.readString(Executables.ROOT.resolve("docs/tutorial-" + kind + ".md"));
        String generate = tutorial.replaceFirst("(?s).*?(mvn -B [^\n]*:generate.*?[^\\\\])\n.*", "$1");
        OutsideProject.build(
                folder,
                OutsideProject.install(folder.resolve("repository"))
                        + (kind.equals("tap") ? generate : "singer new target " + name) + "\ncd " + name
                        + " && mvn -B package");
        Path sources = folder.resolve(name + "/src/main/java/com/example");
        assertThat(sources.toFile().listFiles())
                .allSatisfy(file -> assertThat(tutorial).contains(code(file.toPath())));
        assertThat(folder.resolve(name + "/target/surefire-reports/TEST-com.example.ConformanceTest.xml"))
                .content()
                .contains("failures=\"0\"", "rules(");
        return code(sources.resolve(mainClass + ".java"));
    }

    private static String code(Path source) throws IOException {
        return Files.readString(source)
                .replaceAll("(?m)^(package|import) .*\n", "")
                .strip();
    }

    @Test
    void aNewTapIsShortPassesItsTestsAndSyncsFromTheShop() throws IOException {
        assertThat(follow("tap", "tap-shop", "ShopTap").lines().filter(line -> !line.isBlank()))
                .hasSizeLessThanOrEqualTo(25);
        OutsideProject.build(
                folder,
                OutsideProject.install(folder.resolve("second-repository"))
                        + "cd tap-shop; sed -i '0,/<version>[^<]*/s//<version>7.1/' pom.xml; mvn -B -DskipTests package");
        assertThat(folder.resolve("tap-shop/target/lib").toFile().list((lib, name) -> name.startsWith("tap-shop")))
                .containsExactly("tap-shop-7.1.jar");
        SqliteStore store = new SqliteStore(folder);
        store.shell("""
                exec 3< <(tap-orders-sim serve); trap "kill $!" EXIT; read -r url <&3
                echo '{"api_url": "'$url'", "token": "secret-token"}' >tap.json
                tap-shop/target/bin/tap-shop --config tap.json | $TARGET
                """).succeeded();
        assertThat(store.value("SELECT count(*) FROM orders")).isEqualTo("120");
    }

    @Test
    void aNewTargetPassesItsTestsAndResumesATap() throws IOException {
        follow("target", "target-folder", "FolderTarget");
        String target = "target-folder/target/bin/target-folder --config <(echo '{\"folder\": \"out\"}')";
        String sync = "tap-orders-sim --state <(" + target + " --print-state) | " + target + " >/dev/null\n";
        assertThat(Executables.shell(folder, "set -e\n" + sync + sync + "cat out/*/orders.jsonl | wc -l")
                        .succeeded()
                        .out()
                        .strip())
                .isEqualTo("120");
    }
}
