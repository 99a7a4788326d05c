package ${package};

import dev.singer4j.check.Launch;
import dev.singer4j.check.TapCheck;
import dev.singer4j.check.junit.TapConformance;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.extension.RegisterExtension;

class ConformanceTest extends TapConformance {
    @RegisterExtension
    static final MockShop SHOP = new MockShop();

    @Override
    protected TapCheck tap(Path scratch) throws IOException {
        return new TapCheck(Launch.of(${className}.class).withConfig(SHOP.serve(scratch))).proxySetting("api_url");
    }
}
