package dev.singer4j.orders;

import dev.singer4j.cli.Connector;
import dev.singer4j.cli.Flag;
import dev.singer4j.cli.Invocation;
import dev.singer4j.config.Setting;
import dev.singer4j.orders.shop.Shop;
import java.util.List;

/** {@code tap-orders-sim serve}: runs the shop until it is stopped. It takes the tap's config files. */
final class ServeCommand extends Connector {
    private static final Flag PORT = new Flag("--port", "PORT", "The port on 127.0.0.1. The default is any free one.");

    ServeCommand(List<Setting<?>> settings) {
        super("tap-orders-sim", "Serves the simulated shop, and prints its URL.", settings, List.of());
    }

    @Override
    protected List<Flag> flags() {
        return List.of(PORT);
    }

    @Override
    protected List<String> capabilities() {
        return List.of("about");
    }

    @Override
    protected void execute(Invocation invocation) {
        int port = invocation.arguments().number(PORT, 0, 65_535, 0);
        try (Shop shop = new Shop(invocation.config(), port)) {
            invocation.console().print(shop.url());
            invocation.log().info("Serving /orders and /customers until stopped.");
            Thread.currentThread().join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
