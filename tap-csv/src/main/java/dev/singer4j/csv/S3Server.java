package dev.singer4j.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.singer4j.ConfigException;
import dev.singer4j.ExternalException;
import dev.singer4j.internal.Certificates;
import dev.singer4j.internal.Network;
import dev.singer4j.schema.ContentHash;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URLDecoder;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import okhttp3.HttpUrl;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import org.w3c.dom.Element;
import org.w3c.dom.NodeList;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.DefaultHandler;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;
import software.amazon.awssdk.utils.http.SdkHttpUtils;

/** One bucket of an S3 store. */
final class S3Server implements Server {
    private static final int MAX_XML_BYTES = 16 << 20;
    /** For the errors whose status would point to the wrong cause. */
    private static final Map<String, String> REMEDIES = Map.of(
            "ExpiredToken", "renew the temporary credentials",
            "RequestTimeTooSkewed", "set this machine's clock",
            "InvalidObjectState", "restore the object from its archive, or leave it out of 'path'");

    private final Location location;
    private final S3Access access;
    private final AwsV4HttpSigner signer = AwsV4HttpSigner.create();
    private final OkHttpClient http = Network.client("AWS_CA_BUNDLE")
            .connectTimeout(Duration.ofSeconds(30))
            .readTimeout(Duration.ofMinutes(1))
            .followRedirects(false)
            .build();

    S3Server(Source source, S3Access access) {
        location = source.location();
        this.access = access;
    }

    @Override
    public Optional<Entry> stat(String key) throws IOException {
        if (key.isEmpty() || key.endsWith("/")) {
            return Optional.empty();
        }
        try (Response answer = send(SdkHttpMethod.HEAD, object(key), Map.of())) {
            Instant modified = answer.headers().getInstant("Last-Modified");
            String tag = answer.header("ETag");
            String size = answer.header("Content-Length");
            if (answer.isSuccessful() && modified != null && tag != null && size != null) {
                return Optional.of(entry(key, Long.parseLong(size), modified, tag));
            }
            if (answer.code() == HttpURLConnection.HTTP_NOT_FOUND) {
                return Optional.empty();
            }
        }
        // A refused HEAD gives no reason, and is also how a missing key looks to one who may list only a prefix.
        return entries(page(key, Map.of("max-keys", "1"))).stream()
                .filter(entry -> entry.path().equals(key))
                .findFirst();
    }

    @Override
    public List<Entry> list(String folder, String start, int depth) throws IOException {
        List<Entry> found = new ArrayList<>();
        Map<String, String> query = new HashMap<>(depth == 1 ? Map.of("delimiter", "/") : Map.of());
        while (true) {
            Element page = page(folder + start, query);
            found.addAll(entries(page));
            if (!text(page, "IsTruncated").equals("true")) {
                return found;
            }
            String token = text(page, "NextContinuationToken");
            if (token.isEmpty() || token.equals(query.put("continuation-token", token))) {
                throw new ExternalException("The listing of " + location.at(folder)
                        + " stops short of its end; the store must support ListObjectsV2.");
            }
        }
    }

    private Element page(String prefix, Map<String, String> query) throws IOException {
        HttpUrl.Builder url = access.bucket()
                .newBuilder()
                .addQueryParameter("list-type", "2")
                .addQueryParameter("encoding-type", "url")
                .addEncodedQueryParameter("prefix", SdkHttpUtils.urlEncode(prefix));
        query.forEach((name, value) -> url.addEncodedQueryParameter(name, SdkHttpUtils.urlEncode(value)));
        try (Response answer = send(SdkHttpMethod.GET, url.build(), Map.of())) {
            if (!answer.isSuccessful()) {
                throw refusal("list", prefix, answer);
            }
            return xml(answer)
                    .filter(root -> root.getTagName().equals("ListBucketResult"))
                    .orElseThrow(() -> new IOException(access.bucket() + " did not answer with an S3 listing"));
        }
    }

    /** A key that ends with a slash only stands for a folder. */
    private static List<Entry> entries(Element page) {
        boolean encoded = text(page, "EncodingType").equals("url");
        NodeList objects = page.getElementsByTagName("Contents");
        return IntStream.range(0, objects.getLength())
                .mapToObj(i -> (Element) objects.item(i))
                .map(object -> entry(
                        encoded ? URLDecoder.decode(text(object, "Key"), UTF_8) : text(object, "Key"),
                        Long.parseLong(text(object, "Size")),
                        Instant.parse(text(object, "LastModified")),
                        text(object, "ETag")))
                .filter(entry -> !entry.path().endsWith("/"))
                .toList();
    }

    /** A listing and a header differ in the time's precision, and in the tag's quotes. */
    private static Entry entry(String key, long size, Instant modified, String tag) {
        String bare = tag.replace("\"", "");
        // The version goes into the state, where other tools round a number of over 53 bits.
        long version = (ContentHash.of(bare) >>> 12) + 1;
        return new Entry(key, new Stamp(size, modified.truncatedTo(ChronoUnit.SECONDS), version, 0), bare);
    }

    @Override
    public InputStream read(Entry file, long offset) throws IOException {
        Response answer = send(
                SdkHttpMethod.GET,
                object(file.path()),
                Map.of("If-Match", '"' + file.tag() + '"', "Range", "bytes=" + offset + "-"));
        boolean fromOffset = answer.code() == HttpURLConnection.HTTP_PARTIAL
                ? String.valueOf(answer.header("Content-Range")).startsWith("bytes " + offset + "-")
                : offset == 0;
        boolean sameVersion =
                String.valueOf(answer.header("ETag")).replace("\"", "").equals(file.tag());
        if (answer.isSuccessful() && sameVersion && fromOffset) {
            return answer.body().byteStream();
        }
        try (answer) {
            if (answer.isSuccessful() ? !sameVersion : List.of(404, 412, 416).contains(answer.code())) {
                throw new Changed();
            }
            if (answer.isSuccessful()) {
                throw new IOException("the store cannot resume a download");
            }
            throw refusal("read", file.path(), answer);
        }
    }

    private HttpUrl object(String key) {
        return access.bucket()
                .newBuilder()
                .addEncodedPathSegments(SdkHttpUtils.urlEncodeIgnoreSlashes(key))
                .build();
    }

    /** Asks for the bytes as they are stored, since a size and an offset count those. */
    private Response send(SdkHttpMethod method, HttpUrl url, Map<String, String> headers) throws IOException {
        Request.Builder request =
                new Request.Builder().url(url).method(method.name(), null).header("Accept-Encoding", "identity");
        headers.forEach(request::header);
        access.credentials()
                .ifPresent(credentials -> signer.sign(signing -> signing.identity(credentials)
                                .request(SdkHttpRequest.builder()
                                        .method(method)
                                        .uri(url.uri())
                                        .build())
                                .putProperty(AwsV4HttpSigner.SERVICE_SIGNING_NAME, "s3")
                                .putProperty(AwsV4HttpSigner.REGION_NAME, access.region())
                                .putProperty(AwsV4HttpSigner.DOUBLE_URL_ENCODE, false)
                                .putProperty(AwsV4HttpSigner.NORMALIZE_PATH, false))
                        .request()
                        .forEachHeader((name, values) -> request.header(name, values.get(0))));
        Response answer;
        try {
            answer = http.newCall(request.build()).execute();
        } catch (IOException e) {
            Certificates.refuseIfAtFault(e, url.host());
            throw e;
        }
        if (answer.code() >= 500 || answer.code() == 429 || answer.code() == 408) {
            answer.close();
            throw new IOException("the store answered with status " + answer.code());
        }
        return answer;
    }

    /** The rest of an error's body may repeat the request's credentials. */
    private ConfigException refusal(String action, String key, Response answer) throws IOException {
        String code = xml(answer)
                .map(error -> text(error, "Code"))
                .filter(word -> word.matches("\\w+"))
                .orElse("no reason");
        String region = answer.header("x-amz-bucket-region");
        String remedy;
        if (region != null && !region.equals(access.region())) {
            remedy = "set 'region' to " + region;
        } else if (REMEDIES.containsKey(code)) {
            remedy = REMEDIES.get(code);
        } else if (answer.code() != HttpURLConnection.HTTP_FORBIDDEN) {
            remedy = "check the bucket's name, 'endpoint' and 'region'";
        } else if (access.credentials().isEmpty()) {
            remedy =
                    "no credentials were found, so set 'aws_access_key_id' and 'aws_secret_access_key', or 'aws_profile'";
        } else {
            remedy = "check the credentials and their permissions";
        }
        return new ConfigException("Could not " + action + " " + location.at(key) + ": the store answered with status "
                + answer.code() + " (" + code + "); " + remedy + ".");
    }

    private static Optional<Element> xml(Response answer) throws IOException {
        byte[] bytes = answer.body().byteStream().readNBytes(MAX_XML_BYTES);
        try {
            DocumentBuilderFactory factory = DocumentBuilderFactory.newDefaultInstance();
            factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
            DocumentBuilder builder = factory.newDocumentBuilder();
            builder.setErrorHandler(new DefaultHandler());
            return Optional.of(builder.parse(new ByteArrayInputStream(bytes)).getDocumentElement());
        } catch (SAXException | ParserConfigurationException e) {
            return Optional.empty();
        }
    }

    private static String text(Element parent, String tag) {
        var element = parent.getElementsByTagName(tag).item(0);
        return element == null ? "" : element.getTextContent();
    }

    @Override
    public boolean holdsObjects() {
        return true;
    }

    @Override
    public String name() {
        return access.bucket().toString();
    }

    @Override
    public void disconnect() {
        http.connectionPool().evictAll();
    }
}
