package dev.singer4j.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.singer4j.ConfigException;
import dev.singer4j.protocol.Json;
import dev.singer4j.schema.JavaValues;
import dev.singer4j.tap.TapContext;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.Signature;
import java.security.spec.PKCS8EncodedKeySpec;
import java.time.Instant;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Makes authenticators that get their tokens from an OAuth 2 server. Immutable: each {@code with} method returns a changed copy. */
public final class OAuth2 {
    private final String tokenUrl;
    private final TapContext context;
    private final Map<String, String> fields;
    private final boolean basic;

    private OAuth2(String tokenUrl, TapContext context, Map<String, String> fields, boolean basic) {
        this.tokenUrl = tokenUrl;
        this.context = context;
        this.fields = fields;
        this.basic = basic;
    }

    /** The server whose token endpoint is at this URL. */
    public static OAuth2 at(String tokenUrl, TapContext context) {
        return new OAuth2(tokenUrl, context, Map.of(), false);
    }

    /** Adds a field, such as {@code scope}, to each token request. */
    public OAuth2 with(String field, String value) {
        Map<String, String> more = new LinkedHashMap<>(fields);
        more.put(field, value);
        return new OAuth2(tokenUrl, context, more, basic);
    }

    /** Sends the client's id and secret in a Basic header, instead of in the form. */
    public OAuth2 withBasicClient() {
        return new OAuth2(tokenUrl, context, fields, true);
    }

    /** The grant in which the client logs in as itself. */
    public Authenticator clientCredentials(String clientId, String clientSecret) {
        return renewedBy(() -> grant(Map.of("grant_type", "client_credentials"), clientId, clientSecret));
    }

    /** As the other form, with a file under {@code $XDG_STATE_HOME/singer4j}, or else {@code ~/.local/state/singer4j}. */
    public Authenticator refreshToken(String clientId, String clientSecret, String refreshToken) {
        return refreshToken(clientId, clientSecret, refreshToken, TokenFile.usualPlace(refreshToken));
    }

    /**
     * If the server rotates the refresh token, the new one is saved to the file at once, readable only by this user. It is
     * used from then on, until another {@code refreshToken} is given.
     */
    public Authenticator refreshToken(String clientId, String clientSecret, String refreshToken, Path file) {
        TokenFile tokens = new TokenFile(file, refreshToken);
        return renewedBy(() -> tokens.exchange(current -> {
            context.log().hide(current);
            return grant(Map.of("grant_type", "refresh_token", "refresh_token", current), clientId, clientSecret);
        }));
    }

    /** RFC 7523's grant, signed with RS256. {@code claims} add to, or replace, the issuer, the audience and the times. */
    public Authenticator jwt(String issuer, String privateKeyPem, Map<String, ?> claims) {
        return renewedBy(() -> {
            long now = Instant.now().getEpochSecond();
            ObjectNode payload = Json.object()
                    .put("iss", issuer)
                    .put("aud", tokenUrl)
                    .put("iat", now)
                    .put("exp", now + 180)
                    .setAll((ObjectNode) JavaValues.toJson(claims));
            String unsigned =
                    encode(Json.bytes(Json.object().put("alg", "RS256").put("typ", "JWT"))) + "."
                            + encode(Json.bytes(payload));
            String assertion = unsigned + "." + encode(sign(unsigned, privateKeyPem));
            context.log().hide(assertion);
            return grant(
                    Map.of("grant_type", "urn:ietf:params:oauth:grant-type:jwt-bearer", "assertion", assertion),
                    "",
                    "");
        });
    }

    private static String encode(byte[] bytes) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
    }

    private static byte[] sign(String text, String pem) {
        try {
            byte[] key = Base64.getMimeDecoder().decode(pem.replace("\\n", "\n").replaceAll("-----[A-Z ]+-----", ""));
            Signature signature = Signature.getInstance("SHA256withRSA");
            signature.initSign(KeyFactory.getInstance("RSA").generatePrivate(new PKCS8EncodedKeySpec(key)));
            signature.update(text.getBytes(UTF_8));
            return signature.sign();
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            throw new ConfigException(
                    "The private key must be an unencrypted RSA key that starts with BEGIN PRIVATE KEY; 'openssl pkcs8 -topk8 -nocrypt' converts others.");
        }
    }

    private JsonNode grant(Map<String, String> grant, String clientId, String clientSecret) {
        context.log().hide(clientSecret);
        Map<String, String> form = new LinkedHashMap<>(grant);
        if (!basic) {
            form.putAll(Map.of("client_id", clientId, "client_secret", clientSecret));
            form.values().removeIf(String::isEmpty);
        }
        form.putAll(fields);
        JsonNode answer = RestClient.of(tokenUrl, context)
                .with(
                        basic
                                ? Authenticator.basic(
                                        URLEncoder.encode(clientId, UTF_8), URLEncoder.encode(clientSecret, UTF_8))
                                : Authenticator.none())
                .send(Request.postForm(tokenUrl, form), Outcome.Wanted.TOKEN)
                .body();
        Stream.of("access_token", "refresh_token")
                .forEach(name -> context.log().hide(answer.path(name).stringValue("")));
        return answer;
    }

    private static Authenticator renewedBy(Supplier<JsonNode> grant) {
        return new RenewedBearer(RenewedBearer.Token.NONE, () -> {
            Instant asked = Instant.now();
            JsonNode answer = grant.get();
            String token = answer.path("access_token")
                    .stringValueOpt()
                    .orElseThrow(() -> new ConfigException("The token server sent no access_token ("
                            + answer.path("error").stringValue("its fields are " + answer.propertyNames())
                            + "); check the credentials."));
            long seconds = Math.min(answer.path("expires_in").asLong(0), Integer.MAX_VALUE);
            return new RenewedBearer.Token(token, seconds > 0 ? asked.plusMillis(900 * seconds) : Instant.MAX);
        });
    }
}
