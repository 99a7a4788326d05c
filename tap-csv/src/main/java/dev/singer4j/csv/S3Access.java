package dev.singer4j.csv;

import dev.singer4j.ConfigException;
import dev.singer4j.cli.Log;
import dev.singer4j.config.Config;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import okhttp3.HttpUrl;
import software.amazon.awssdk.identity.spi.AwsCredentialsIdentity;
import software.amazon.awssdk.identity.spi.AwsSessionCredentialsIdentity;
import software.amazon.awssdk.profiles.Profile;
import software.amazon.awssdk.profiles.ProfileFile;

/**
 * Where a bucket is and what signs for it, from the settings, the environment and the profile files, in that order.
 * Nothing else is asked, least of all a metadata service.
 *
 * @param credentials empty for a public bucket
 */
record S3Access(HttpUrl bucket, String region, Optional<AwsCredentialsIdentity> credentials) {
    static S3Access of(Source source, Log log) {
        Optional<String> named = source.find(RemoteSettings.PROFILE).or(() -> variable("AWS_PROFILE"));
        Function<String, Optional<String>> profile = name -> profile(named).flatMap(found -> found.property(name));
        String region = source.find(RemoteSettings.REGION)
                .or(() -> variable("AWS_REGION"))
                .or(() -> variable("AWS_DEFAULT_REGION"))
                .or(() -> profile.apply("region"))
                .orElse("us-east-1");
        if (!region.matches("[\\w-]+")) {
            throw new ConfigException("Setting 'region' must be a name such as eu-west-1.");
        }
        Optional<String> endpoint = source.find(RemoteSettings.ENDPOINT)
                .or(() -> variable("AWS_ENDPOINT_URL_S3"))
                .or(() -> variable("AWS_ENDPOINT_URL"))
                .or(() -> profile.apply("endpoint_url"));
        Config settings =
                source.levelWith(RemoteSettings.ACCESS_KEY, RemoteSettings.SECRET_KEY, RemoteSettings.PROFILE);
        Optional<AwsCredentialsIdentity> credentials = credentials(
                        name -> Stream.of(
                                        RemoteSettings.ACCESS_KEY,
                                        RemoteSettings.SECRET_KEY,
                                        RemoteSettings.SESSION_TOKEN)
                                .filter(setting -> setting.key().equals(name))
                                .findFirst()
                                .flatMap(settings::find),
                        "The settings",
                        log)
                .or(() -> settings.find(RemoteSettings.PROFILE).isPresent()
                        ? Optional.empty()
                        : credentials(
                                name -> variable(name.toUpperCase(Locale.ROOT)), "The environment variables", log))
                .or(() -> credentials(profile, "The profile's lines", log));
        if (credentials.isEmpty() && named.isPresent()) {
            throw new ConfigException(
                    "The AWS profile '" + named.get()
                            + "' holds no access key; for a role or single sign-on, put the output of 'aws configure export-credentials' in the environment.");
        }
        return new S3Access(address(source.location().host(), region, endpoint), region, credentials);
    }

    /** Amazon's certificate does not cover a bucket with a dot in its name as a host. */
    static HttpUrl address(String bucket, String region, Optional<String> endpoint) {
        String amazon = "s3." + region + (region.startsWith("cn-") ? ".amazonaws.com.cn" : ".amazonaws.com");
        if (endpoint.isEmpty() && bucket.matches("[a-z0-9-]{3,63}")) {
            return HttpUrl.get("https://" + bucket + "." + amazon);
        }
        HttpUrl url = HttpUrl.parse(endpoint.orElse("https://" + amazon));
        if (url == null || !url.username().isEmpty() || !url.password().isEmpty() || url.query() != null) {
            throw new ConfigException(
                    "Setting 'endpoint' must be a URL that starts with https:// or http://, without a login or a query.");
        }
        return url.newBuilder().addPathSegment(bucket).build();
    }

    /** A key's three parts all come from one place. */
    private static Optional<AwsCredentialsIdentity> credentials(
            Function<String, Optional<String>> values, String place, Log log) {
        Optional<String> id = values.apply(RemoteSettings.ACCESS_KEY.key()).map(String::strip);
        Optional<String> secret = values.apply(RemoteSettings.SECRET_KEY.key()).map(String::strip);
        Optional<String> token = values.apply(RemoteSettings.SESSION_TOKEN.key())
                .map(String::strip)
                .filter(text -> !text.isEmpty());
        List<String> parts =
                Stream.of(id, secret, token).flatMap(Optional::stream).toList();
        parts.forEach(log::hide);
        if (id.isEmpty() && secret.isEmpty()) {
            return Optional.empty();
        }
        if (id.isEmpty() || secret.isEmpty() || !parts.stream().allMatch(part -> part.matches("[ -~]+"))) {
            throw new ConfigException(place
                    + " must give both 'aws_access_key_id' and 'aws_secret_access_key', in plain ASCII, or neither.");
        }
        return Optional.of(
                token.isPresent()
                        ? AwsSessionCredentialsIdentity.create(id.get(), secret.get(), token.get())
                        : AwsCredentialsIdentity.create(id.get(), secret.get()));
    }

    /** The files are read only for what nothing else gives. */
    private static Optional<Profile> profile(Optional<String> name) {
        Optional<Profile> profile;
        try {
            profile = ProfileFile.defaultProfileFile().profile(name.orElse("default"));
        } catch (RuntimeException e) {
            throw new ConfigException("Could not read the AWS profile files: " + e.getMessage() + ".", e);
        }
        if (profile.isEmpty() && name.isPresent()) {
            throw new ConfigException("There is no AWS profile '" + name.get() + "'; check 'aws_profile' and ~/.aws.");
        }
        return profile;
    }

    private static Optional<String> variable(String name) {
        return Optional.ofNullable(System.getenv(name)).filter(value -> !value.isBlank());
    }
}
