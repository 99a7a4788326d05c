package ${package};

import dev.singer4j.config.Setting;
import dev.singer4j.target.Destination;
import dev.singer4j.target.Target;
import dev.singer4j.target.TargetContext;
import java.nio.file.Path;
import java.util.List;
import tools.jackson.databind.JsonNode;

public final class ${className} extends Target {
    static final Setting<Path> FOLDER = Setting.path("folder", "Where the commits go.").required();

    ${className}() {
        super("${artifactId}", "Writes each commit as a folder of JSON Lines.", List.of(FOLDER));
    }

    public static void main(String[] args) {
        new ${className}().launch(args);
    }

    @Override
    protected Destination open(TargetContext context) {
        return new Commits(context.get(FOLDER), context);
    }

    @Override
    public JsonNode storedState(TargetContext context) {
        return Commits.lastCheckpoint(context.get(FOLDER), context.stateId()).state();
    }
}
