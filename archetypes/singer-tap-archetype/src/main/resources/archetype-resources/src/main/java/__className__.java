package ${package};

import dev.singer4j.config.Setting;
import dev.singer4j.http.Authenticator;
import dev.singer4j.http.Endpoint;
import dev.singer4j.http.Paginator;
import dev.singer4j.http.RestClient;
import dev.singer4j.http.RestStream;
import dev.singer4j.tap.StreamDefinition;
import dev.singer4j.tap.Tap;
import dev.singer4j.tap.TapContext;
import dev.singer4j.tap.TapStream;
import java.time.LocalDate;
import java.util.List;

public final class ${className} extends Tap {
    static final Setting<String> API_URL = Setting.text("api_url", "The API's address.").required();
    static final Setting<String> TOKEN = Setting.text("token", "The bearer token.").secret().required();

    record Order(long orderId, LocalDate updatedAt, Long amountCents) {}

    ${className}() {
        super("${artifactId}", "Reads a shop's orders.", List.of(API_URL, TOKEN));
    }

    public static void main(String[] args) {
        new ${className}().launch(args);
    }

    @Override
    protected List<TapStream> streams(TapContext context) {
        RestClient api = RestClient.of(context.get(API_URL), context).with(Authenticator.bearer(context.get(TOKEN)));
        return List.of(new RestStream(
                StreamDefinition.named("orders").keys("order_id").sortedCursor("updated_at").schema(Order.class),
                api,
                Endpoint.get("orders")
                        .recordsAt("data")
                        .startingAt("updated_since")
                        .paginatedBy(Paginator.cursor("next_cursor", "cursor"))));
    }
}
