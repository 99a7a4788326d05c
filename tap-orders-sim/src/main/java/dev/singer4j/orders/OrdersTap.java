package dev.singer4j.orders;

import dev.singer4j.config.Setting;
import dev.singer4j.http.Authenticator;
import dev.singer4j.http.Endpoint;
import dev.singer4j.http.Paginator;
import dev.singer4j.http.Request;
import dev.singer4j.http.RestClient;
import dev.singer4j.http.RestStream;
import dev.singer4j.orders.shop.Shop;
import dev.singer4j.tap.StreamDefinition;
import dev.singer4j.tap.Tap;
import dev.singer4j.tap.TapContext;
import dev.singer4j.tap.TapStream;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The model REST tap: an incremental stream and a snapshot, paginated and authenticated. */
public final class OrdersTap extends Tap {
    private static final Setting<String> API_URL =
            Setting.text("api_url", "A running shop. Without it, one is started inside the tap.");
    private static final Setting<String> TOKEN =
            Setting.text("token", "The shop's bearer token.").secret().withDefault(Shop.TOKEN);
    private static final Setting<Integer> PAGE_SIZE = Setting.integer(
                    "page_size", "Records to ask for at once.", 1, 100_000)
            .withDefault(100);

    record Address(String city) {}

    record Buyer(String id, Address address) {}

    record Item(String productId, Integer qty) {}

    record Order(long orderId, LocalDate updatedAt, Long amountCents, Buyer customer, List<Item> items) {}

    record Customer(String id, String name, String tier, Address address) {}

    public OrdersTap() {
        super(
                "tap-orders-sim",
                "Reads a simulated shop's orders and customers. `tap-orders-sim serve` runs the shop alone.",
                Stream.concat(Stream.of(API_URL, TOKEN, PAGE_SIZE), Shop.SETTINGS.stream())
                        .toList());
    }

    public static void main(String[] args) {
        if (args.length > 0 && args[0].equals("serve")) {
            new ServeCommand(new OrdersTap().settings()).launch(Arrays.copyOfRange(args, 1, args.length));
        } else {
            RestClient.prepare();
            new OrdersTap().launch(args);
        }
    }

    @Override
    protected List<TapStream> streams(TapContext context) {
        RestClient login = RestClient.of(
                        context.config().find(API_URL).orElseGet(() -> Shop.startFor(context)), context)
                .with(Authenticator.bearer(context.get(TOKEN)));
        RestClient api = login.with(Authenticator.bearer(
                context.get(TOKEN),
                () -> login.send(Request.post("token", Map.of()))
                        .at("access_token")
                        .asString()));
        return List.of(
                new RestStream(
                        StreamDefinition.named("orders")
                                .keys("order_id")
                                .sortedCursor("updated_at")
                                .schema(Order.class),
                        api,
                        listing("orders", context).startingAt("updated_since")),
                new RestStream(
                        StreamDefinition.named("customers")
                                .keys("id")
                                .snapshot()
                                .schema(Customer.class),
                        api,
                        listing("customers", context)));
    }

    private static Endpoint listing(String path, TapContext context) {
        return Endpoint.get(path)
                .query("limit", context.get(PAGE_SIZE))
                .recordsAt("data")
                .paginatedBy(Paginator.cursor("next_cursor", "cursor").withHasMore("has_more"));
    }
}
