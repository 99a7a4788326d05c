package dev.singer4j.internal;

import java.security.cert.CertificateException;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Set;

/** Reads the errors of JDBC drivers. */
public final class SqlErrors {
    /** PostgreSQL's driver has no password to give, or will not use the method that the server asks for. */
    private static final String REJECTED = "08004";

    /** A database that does not exist, or that the user has no right to. */
    private static final Set<String> NO_ACCESS = Set.of("3D000", "42501");

    /** MariaDB's and MySQL's codes for those, and for an account that is locked or has expired. */
    private static final Set<Integer> NO_ACCOUNT = Set.of(1044, 1049, 1129, 1130, 1820, 1862, 3118, 3955, 4150, 4151);

    private static final int TOO_MANY_CONNECTIONS = 1040;

    private SqlErrors() {}

    /** Whether an attempt to connect was refused, so that more tries would only lock the account. */
    public static boolean isRefusedLogin(SQLException failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof CertificateException) {
                return true;
            }
        }
        String state = Objects.requireNonNullElse(failure.getSQLState(), "");
        return state.startsWith("28")
                || NO_ACCESS.contains(state)
                || NO_ACCOUNT.contains(failure.getErrorCode())
                || (state.equals(REJECTED) && failure.getErrorCode() != TOO_MANY_CONNECTIONS);
    }

    /** The first line of a database's error, without its prefix and its full stop. */
    public static String reason(SQLException failure) {
        return String.valueOf(failure.getMessage())
                .lines()
                .findFirst()
                .orElse("")
                .replaceFirst("^(ERROR: |FATAL: |\\(conn=\\d+\\) )", "")
                .replaceFirst("\\.$", "");
    }
}
