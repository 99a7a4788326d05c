package ${package};

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.singer4j.cli.Console;
import dev.singer4j.protocol.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class ${className}Test {
    @RegisterExtension
    static final MockShop SHOP = new MockShop();

    @Test
    void readsEveryPage(@TempDir Path folder) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Console console = new Console(InputStream.nullInputStream(), out, System.err, Map.of(), false);

        assertEquals(0, new ${className}().run(console, "--config", SHOP.serve(folder).toString()));

        List<Integer> ids = out.toString(UTF_8)
                .lines()
                .map(Json::parse)
                .filter(message -> message.has("record"))
                .map(message -> message.at("/record/order_id").asInt())
                .toList();
        assertEquals(List.of(1, 2), ids);
    }
}
