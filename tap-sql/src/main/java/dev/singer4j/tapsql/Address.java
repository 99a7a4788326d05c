package dev.singer4j.tapsql;

import dev.singer4j.ConfigException;
import dev.singer4j.config.Secrets;
import dev.singer4j.internal.Percent;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.node.StringNode;

/** The setting {@code url}, with the login that goes with it. */
record Address(String url, Optional<String> user, Optional<String> password) {
    private static final Pattern SCHEME = Pattern.compile("(?i)(?:jdbc:)?(\\w+)(?:\\+\\w+)?:(.*)", Pattern.DOTALL);
    private static final Pattern LOGIN = Pattern.compile("//([^:@/?]*)(?::([^/?]*))?@(.*)");
    /** As in Oracle's {@code user/password@host}, and in a URL whose password should have been escaped. */
    private static final Pattern LOOSE_PASSWORD = Pattern.compile("(?://[^:/@]*:|:\\w+/)(.+)@");

    /** The kind of database in lower case, or "" for what is not a URL. */
    String scheme() {
        Matcher parts = SCHEME.matcher(url);
        return parts.matches() ? parts.group(1).toLowerCase(Locale.ROOT) : "";
    }

    /** What follows the scheme. */
    String rest() {
        return SCHEME.matcher(url).replaceFirst("$2");
    }

    /** What follows the scheme, without the user and password before the host, which drivers do not take there. */
    String server() {
        String server = LOGIN.matcher(rest()).replaceFirst("//$3");
        if (server.matches("[^=]*@.*")) {
            throw new ConfigException(
                    "Setting 'url' has a stray '@'; percent-encode the password in it, or give that as 'password'.");
        }
        return server;
    }

    Properties login() {
        Properties login = new Properties();
        inUrl(1).or(() -> user).ifPresent(name -> login.setProperty("user", name));
        inUrl(2).or(() -> password).ifPresent(secret -> login.setProperty("password", secret));
        return login;
    }

    private Optional<String> inUrl(int group) {
        return Optional.of(LOGIN.matcher(rest()))
                .filter(Matcher::matches)
                .map(parts -> parts.group(group))
                .filter(text -> !text.isEmpty())
                .map(Percent::decode);
    }

    /** The passwords in the URL, as written and as meant. */
    List<String> passwords() {
        return Stream.concat(
                        Secrets.in(StringNode.valueOf(url), List.of()).stream(),
                        LOOSE_PASSWORD.matcher(url).results().map(found -> found.group(1)))
                .flatMap(secret -> Stream.of(secret, Percent.decode(secret)))
                .toList();
    }

    @Override
    public String toString() {
        return scheme();
    }
}
