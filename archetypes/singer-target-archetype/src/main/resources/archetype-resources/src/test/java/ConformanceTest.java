package ${package};

import dev.singer4j.check.Launch;
import dev.singer4j.check.ReadBack;
import dev.singer4j.check.TargetCheck;
import dev.singer4j.check.junit.TargetConformance;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

class ConformanceTest extends TargetConformance {
    @Override
    protected TargetCheck target(Path scratch) throws IOException {
        Path config = Files.writeString(scratch.resolve("config.json"), "{\"folder\": \"out\"}");
        return new TargetCheck(Launch.of(${className}.class).withConfig(config).in(scratch))
                .readBack(ReadBack.folder(scratch.resolve("out")));
    }
}
