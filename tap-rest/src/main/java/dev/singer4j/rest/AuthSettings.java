package dev.singer4j.rest;

import dev.singer4j.ConfigException;
import dev.singer4j.config.Config;
import dev.singer4j.config.Secrets;
import dev.singer4j.config.Setting;
import dev.singer4j.http.Authenticator;
import dev.singer4j.http.OAuth2;
import dev.singer4j.schema.JavaValues;
import dev.singer4j.tap.TapContext;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;

/** The settings under {@code auth}. */
final class AuthSettings {
    private enum Type {
        BEARER,
        API_KEY,
        HTTP_BASIC,
        OAUTH2_CLIENT_CREDENTIALS,
        OAUTH2_REFRESH_TOKEN,
        OAUTH2_JWT
    }

    private enum Location {
        HEADER,
        QUERY
    }

    private static final Setting<Type> TYPE =
            Setting.choice("type", "The kind of credentials.", Type.class).withDefault("bearer");
    private static final Setting<String> TOKEN =
            Setting.text("token", "For `bearer`.").secret();
    private static final Setting<String> API_KEY =
            Setting.text("api_key", "For `api_key`.").secret();
    private static final Setting<String> NAME =
            Setting.text("name", "The header or parameter that takes it.").withDefault("Authorization");
    private static final Setting<Location> LOCATION = Setting.choice(
                    "location", "Where it goes.", Location.class, Map.of("param", Location.QUERY))
            .withDefault("header");
    private static final Setting<String> USERNAME = Setting.text("username", "For `http_basic`.");
    private static final Setting<String> PASSWORD =
            Setting.text("password", "For `http_basic`.").secret();
    private static final Setting<String> TOKEN_URL =
            Setting.text("access_token_url", "For OAuth 2.").alsoNamed("auth_endpoint");
    private static final Setting<String> CLIENT_ID = Setting.text("client_id", "For OAuth 2; in a JWT, the issuer.");
    private static final Setting<String> CLIENT_SECRET =
            Setting.text("client_secret", "For OAuth 2.").secret();
    private static final Setting<Boolean> BASIC_CLIENT = Setting.flag(
                    "client_in_header", "Send those two as Basic credentials, not in the form.")
            .withDefault(false);
    private static final Setting<List<String>> SCOPES = Setting.names("scopes", "The scopes to ask for.");
    private static final Setting<Map<String, String>> FIELDS = Setting.mapOf(
            "access_token_request_data", "Further fields of the token request.", Setting.text("field", "Its value."));
    private static final Setting<String> REFRESH_TOKEN =
            Setting.text("refresh_token", "For `oauth2_refresh_token`.").secret();
    private static final Setting<Path> TOKEN_FILE =
            Setting.path("token_file", "Where a rotated one is kept. The default is under `~/.local/state/singer4j`.");
    private static final Setting<String> PRIVATE_KEY = Setting.text(
                    "private_key", "For `oauth2_jwt`: an RSA key as PKCS#8 PEM.")
            .secret();
    private static final Setting<Map<String, String>> CLAIMS =
            Setting.mapOf("claims", "Further claims, such as `sub` or `aud`.", Setting.text("claim", "Its value."));

    static final Setting<Config> AUTH = Setting.group(
            "auth",
            "The credentials.",
            List.of(
                    TYPE,
                    TOKEN,
                    API_KEY,
                    NAME,
                    LOCATION,
                    USERNAME,
                    PASSWORD,
                    TOKEN_URL,
                    CLIENT_ID,
                    CLIENT_SECRET,
                    BASIC_CLIENT,
                    SCOPES,
                    FIELDS,
                    REFRESH_TOKEN,
                    TOKEN_FILE,
                    PRIVATE_KEY,
                    CLAIMS,
                    Setting.unsupported(
                            "default_token_expiration",
                            "a token is renewed when it expires or is refused",
                            value -> true)));

    private AuthSettings() {}

    static Authenticator build(Config auth, TapContext context) {
        Function<Setting<String>, String> need = setting -> auth.find(setting)
                .orElseThrow(() -> new ConfigException("Setting 'auth." + setting.key() + "' is required for the type "
                        + auth.get(TYPE).name().toLowerCase(Locale.ROOT) + "."));
        return switch (auth.get(TYPE)) {
            case BEARER -> Authenticator.bearer(need.apply(TOKEN));
            case API_KEY ->
                auth.get(LOCATION) == Location.HEADER
                        ? Authenticator.header(auth.get(NAME), need.apply(API_KEY))
                        : Authenticator.query(auth.get(NAME), need.apply(API_KEY));
            case HTTP_BASIC -> Authenticator.basic(need.apply(USERNAME), need.apply(PASSWORD));
            case OAUTH2_CLIENT_CREDENTIALS ->
                server(need.apply(TOKEN_URL), auth, context)
                        .clientCredentials(need.apply(CLIENT_ID), need.apply(CLIENT_SECRET));
            case OAUTH2_REFRESH_TOKEN -> {
                OAuth2 server = server(need.apply(TOKEN_URL), auth, context);
                String id = auth.find(CLIENT_ID).orElse("");
                String secret = auth.find(CLIENT_SECRET).orElse("");
                yield auth.find(TOKEN_FILE)
                        .map(file -> server.refreshToken(id, secret, need.apply(REFRESH_TOKEN), file))
                        .orElseGet(() -> server.refreshToken(id, secret, need.apply(REFRESH_TOKEN)));
            }
            case OAUTH2_JWT -> {
                Map<String, String> claims =
                        new LinkedHashMap<>(auth.find(CLAIMS).orElse(Map.of()));
                auth.find(SCOPES).ifPresent(scopes -> claims.put("scope", String.join(" ", scopes)));
                yield server(need.apply(TOKEN_URL), auth, context)
                        .jwt(need.apply(CLIENT_ID), need.apply(PRIVATE_KEY), claims);
            }
        };
    }

    private static OAuth2 server(String url, Config auth, TapContext context) {
        Map<String, String> fields = new LinkedHashMap<>(auth.find(FIELDS).orElse(Map.of()));
        Secrets.in(JavaValues.toJson(fields), List.of()).forEach(context.log()::hide);
        auth.find(SCOPES)
                .filter(scopes -> auth.get(TYPE) != Type.OAUTH2_JWT)
                .ifPresent(scopes -> fields.put("scope", String.join(" ", scopes)));
        OAuth2 server = auth.get(BASIC_CLIENT) ? OAuth2.at(url, context).withBasicClient() : OAuth2.at(url, context);
        for (Map.Entry<String, String> field : fields.entrySet()) {
            server = server.with(field.getKey(), field.getValue());
        }
        return server;
    }
}
