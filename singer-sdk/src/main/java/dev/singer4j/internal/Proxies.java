package dev.singer4j.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.singer4j.ConfigException;
import java.io.IOException;
import java.math.BigInteger;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.SocketAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import okhttp3.Credentials;
import okhttp3.HttpUrl;
import okhttp3.Interceptor;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import okhttp3.Route;
import org.jspecify.annotations.Nullable;

/** Chooses a request's proxy from {@code HTTPS_PROXY}, {@code HTTP_PROXY}, {@code ALL_PROXY} and {@code NO_PROXY}, as curl does. */
public final class Proxies extends ProxySelector {
    private static final String LOGIN = "Proxy-Authorization";
    private static final Pattern HOST_AND_PORT = Pattern.compile("(?:\\[(.+)]|([^:]+))(?::(\\d+))?");
    private static final Pattern ADDRESS =
            Pattern.compile("((25[0-5]|(2[0-4]|1?\\d)?\\d)(\\.(?!$)|$)){4}|[\\da-f]*:[\\da-f:.]+");
    private static final Set<Integer> OWN_PORTS = ConcurrentHashMap.newKeySet();

    private record Choice(String variable, Proxy.Type type, HttpUrl address) {
        Optional<String> login() {
            return address.username().isEmpty()
                    ? Optional.empty()
                    : Optional.of(Credentials.basic(address.username(), address.password(), UTF_8));
        }
    }

    private final Map<String, String> environment;

    Proxies(Map<String, String> environment) {
        this.environment = environment;
    }

    /** Keeps the requests to a loopback server inside this process away from any proxy. */
    public static void bypassOwnServer(int port) {
        OWN_PORTS.add(port);
    }

    /** The variable whose proxy takes the requests to a URL, for errors to name. */
    public static Optional<String> variableFor(HttpUrl url) {
        return new Proxies(System.getenv()).choose(url).map(Choice::variable);
    }

    void install(OkHttpClient.Builder builder) {
        if (Stream.of("http", "https").anyMatch(scheme -> proxyVariable(scheme).isPresent())) {
            builder.proxySelector(this).proxyAuthenticator(this::logInToTunnel).addNetworkInterceptor(this::logIn);
        }
    }

    @Override
    public List<Proxy> select(URI uri) {
        return Optional.ofNullable(HttpUrl.get(uri))
                .flatMap(this::choose)
                .map(choice -> List.of(new Proxy(
                        choice.type(),
                        choice.type() == Proxy.Type.SOCKS
                                ? new InetSocketAddress(
                                        choice.address().host(),
                                        choice.address().port())
                                : InetSocketAddress.createUnresolved(
                                        choice.address().host(),
                                        choice.address().port()))))
                .orElseGet(() -> ProxySelector.getDefault().select(uri));
    }

    @Override
    public void connectFailed(URI uri, SocketAddress address, IOException failure) {}

    private Optional<Choice> choose(HttpUrl url) {
        if (System.getProperty(url.scheme() + ".proxyHost") != null || isExempt(url)) {
            return Optional.empty();
        }
        // A proxy on another machine would reach its own loopback, not ours.
        return proxyVariable(url.scheme())
                .map(this::parse)
                .filter(choice ->
                        !isLoopback(url.host()) || isLoopback(choice.address().host()));
    }

    private Optional<String> proxyVariable(String scheme) {
        return variable(scheme + "_proxy").or(() -> variable("all_proxy"));
    }

    private Optional<String> variable(String name) {
        return Stream.of(name, name.toUpperCase(Locale.ROOT))
                .filter(spelling -> !environment.getOrDefault(spelling, "").isBlank())
                .findFirst();
    }

    private Choice parse(String variable) {
        String text = environment.getOrDefault(variable, "").strip();
        boolean socks = text.matches("(?i)socks5h?://[^@]+:\\d+/?");
        String rest = text.replaceFirst(socks ? "^\\w+://" : "(?i)^http://", "");
        HttpUrl address = rest.contains("://") ? null : HttpUrl.parse("http://" + rest);
        if (address == null) {
            throw new ConfigException("The variable " + variable
                    + " must be http://host:port, with or without a login, or socks5://host:port.");
        }
        return new Choice(variable, socks ? Proxy.Type.SOCKS : Proxy.Type.HTTP, address);
    }

    private boolean isExempt(HttpUrl url) {
        return (OWN_PORTS.contains(url.port()) && isLoopback(url.host()))
                || variable("no_proxy").stream()
                        .map(name -> environment.getOrDefault(name, "").toLowerCase(Locale.ROOT))
                        .flatMap(Pattern.compile("[,\\s]+")::splitAsStream)
                        .anyMatch(entry -> entry.equals("*") || covers(entry, url));
    }

    /** An entry is a domain with all below it, an address, either with a port, or a range such as 10.0.0.0/8. */
    private static boolean covers(String entry, HttpUrl url) {
        if (entry.matches(".+/\\d{1,3}")) {
            int slash = entry.lastIndexOf('/');
            return isInRange(url.host(), entry.substring(0, slash), Integer.parseInt(entry.substring(slash + 1)));
        }
        Matcher parts = HOST_AND_PORT.matcher(entry);
        if (!parts.matches()) {
            return entry.equals(url.host());
        }
        String host = parts.group(parts.group(1) == null ? 2 : 1).replaceFirst("^\\*?\\.", "");
        return ("." + url.host()).endsWith("." + host)
                && (parts.group(3) == null || parts.group(3).equals(String.valueOf(url.port())));
    }

    private static boolean isInRange(String host, String network, int prefixBits) {
        byte[] own = literal(host).map(InetAddress::getAddress).orElse(new byte[0]);
        return literal(network)
                .map(InetAddress::getAddress)
                .filter(range -> range.length == own.length)
                .filter(range ->
                        new BigInteger(1, range).xor(new BigInteger(1, own)).bitLength() <= own.length * 8 - prefixBits)
                .isPresent();
    }

    private static boolean isLoopback(String host) {
        return host.equals("localhost")
                || literal(host).filter(InetAddress::isLoopbackAddress).isPresent();
    }

    /** A name is never looked up, since only the proxy may know it. */
    @SuppressWarnings("AddressSelection")
    private static Optional<InetAddress> literal(String host) {
        try {
            return ADDRESS.matcher(host).matches() ? Optional.of(InetAddress.getByName(host)) : Optional.empty();
        } catch (UnknownHostException e) {
            return Optional.empty();
        }
    }

    /** OkHttp asks once before it opens a tunnel, and again if the proxy refuses. */
    private @Nullable Request logInToTunnel(@Nullable Route route, Response challenge) {
        Optional<Choice> choice = choose(challenge.request().url());
        if (challenge.challenges().stream().anyMatch(asked -> asked.scheme().equals("OkHttp-Preemptive"))) {
            return choice.flatMap(Choice::login)
                    .map(login -> challenge
                            .request()
                            .newBuilder()
                            .header(LOGIN, login)
                            .build())
                    .orElse(null);
        }
        if (choice.isPresent()) {
            throw refusal(choice.get());
        }
        return null;
    }

    /** The login is added for one hop only, so that no redirect carries it past the proxy. */
    private Response logIn(Interceptor.Chain chain) throws IOException {
        Request request = chain.request();
        Optional<Choice> choice = request.isHttps() ? Optional.empty() : choose(request.url());
        Response answer = chain.proceed(choice.flatMap(Choice::login)
                .map(login -> request.newBuilder().header(LOGIN, login).build())
                .orElse(request));
        if (choice.isPresent() && answer.code() == HttpURLConnection.HTTP_PROXY_AUTH) {
            answer.close();
            throw refusal(choice.get());
        }
        return answer.newBuilder().request(request).build();
    }

    private static ConfigException refusal(Choice choice) {
        return new ConfigException("The proxy " + choice.address().host() + " answered HTTP 407; check the login in "
                + choice.variable() + ", as in http://user:password@host:port.");
    }
}
