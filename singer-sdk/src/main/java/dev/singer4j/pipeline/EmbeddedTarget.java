package dev.singer4j.pipeline;

import dev.singer4j.cli.Log;
import dev.singer4j.config.Config;
import dev.singer4j.protocol.MessageSource;
import dev.singer4j.state.StateId;
import dev.singer4j.target.Target;
import dev.singer4j.target.TargetContext;
import dev.singer4j.target.TargetSettings;
import java.time.Clock;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A singer4j target in this process. The state lives in its destination. */
final class EmbeddedTarget extends TargetSide {
    private final Target target;
    private final ObjectNode settings;
    private final Config config;

    EmbeddedTarget(Target target, ObjectNode settings) {
        this.target = target;
        this.settings = settings;
        config = Config.of(target.settings(), settings);
        target.prepare();
    }

    @Override
    Set<String> secrets() {
        return config.secrets();
    }

    @Override
    int maxMessageBytes() {
        return config.get(TargetSettings.MAX_MESSAGE_BYTES);
    }

    /** A {@code state_id} of the user's own takes the place of the pipeline's name, but not of its shard. */
    private TargetContext context(String stateId, Log log) {
        String id = config.given(TargetSettings.STATE_ID)
                .map(own -> new StateId(own, StateId.parse(stateId).shard()).toString())
                .orElse(stateId);
        return new TargetContext(
                Config.of(target.settings(), settings.deepCopy().put(TargetSettings.STATE_ID.key(), id)),
                log.of(target.name()),
                Clock.systemUTC());
    }

    @Override
    JsonNode state(String stateId, Log log) {
        return target.storedState(context(stateId, log));
    }

    @Override
    void setState(String stateId, JsonNode state, Log log) {
        target.storeState(context(stateId, log), state);
    }

    @Override
    void load(Order order, MessageSource source, Log log, Stop stop) {
        if (order.dryRun() && !target.canDryRun()) {
            discard(source, log);
            return;
        }
        TargetContext plain = context(order.stateId(), log);
        target.load(
                new TargetContext(
                        plain.config(),
                        plain.log(),
                        plain.clock(),
                        order.tally(),
                        order.dryRun(),
                        order.refreshed(),
                        config.given(TargetSettings.STATE_ID).isEmpty()),
                source,
                order.storedStates());
    }
}
