package dev.singer4j.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.singer4j.postgres.PostgresTarget;
import dev.singer4j.protocol.Json;
import dev.singer4j.tapsql.SqlTap;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How tap-sql and target-postgres connect. */
class DatabaseLoginIT {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            sslmode=require&sslrootcert=KEYS/server.crt | ''
            sslmode=require&sslrootcert=KEYS/client.crt | SSL
            sslrootcert=system                          | SSL
            sslmode=require&channel_binding=require     | ''
            sslmode=disable&channel_binding=require     | Binding
            require_auth=md5                            | uthentication
            sslmode=require&sslcrl=revoked.pem          | sslcrl
            target_session_attrs=read-write             | ''
            target_session_attrs=prefer-standby         | ''
            target_session_attrs=standby                | no server is standby
            target_session_attrs=read-only              | no server is read-only
            """)
    void libpqsOptionsKeepTheirMeaning(String options, String refusal) {
        String keys = System.getenv("SINGER_TEST_POSTGRES_TLS");
        assumeTrue(keys != null, "SINGER_TEST_POSTGRES_TLS is not set");
        try (SourceDatabase database = SourceDatabase.of("postgresql", folder)) {
            String url = database.url().replaceFirst("\\?.*", "?" + options.replace("KEYS", keys));
            String config = Executables.write(
                            folder.resolve("c.json"), Json.text(Json.object().put("url", url)))
                    .toString();
            for (Result result : List.of(
                    Result.of(new SqlTap(), "", Map.of(), "--config", config),
                    Result.of(new PostgresTarget(), "", Map.of(), "--config", config, "--print-state"))) {
                if (refusal.isEmpty()) {
                    result.succeeded();
                } else {
                    result.failedNaming(refusal);
                }
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"postgresql, false", "postgresql, true", "mariadb, false"})
    void aRefusedPasswordIsNotTriedAgain(String family, boolean byTarget) {
        try (SourceDatabase database = SourceDatabase.of(family, folder)) {
            String wrong = "{url: '" + database.url().replaceFirst(":[^:@]*@", ":wrong-secret@") + "'}";
            Executables.write(
                    folder.resolve("singer.yml"),
                    "pipelines: {p: {retries: 1, "
                            + (byTarget
                                    ? "tap: tap-sql, tap_config: {url: '" + database.url()
                                            + "'}, target: target-postgres, target_config: " + wrong
                                    : "tap: tap-sql, tap_config: " + wrong
                                            + ", target: target-sqlite, target_config: {database: out.db}")
                            + "}}");
            Result run = Executables.shell(folder, "singer run");
            assertThat(run.exit()).isEqualTo(1);
            assertThat(run.err()).contains("password").doesNotContainIgnoringCase("again", "wrong-secret");
        }
    }
}
