package dev.singer4j.sql;

import dev.singer4j.ConfigException;
import dev.singer4j.ProtocolException;
import dev.singer4j.config.Config;
import dev.singer4j.config.Setting;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** One stream's settings: its own entry beats the general one, which beats the tap's hint. */
record StreamSettings(List<Config> layers) {

    static StreamSettings of(Config general, String stream, ObjectNode hints) {
        List<Config> layers = new ArrayList<>();
        general.find(LoadSettings.STREAMS).map(streams -> streams.get(stream)).ifPresent(layers::add);
        layers.add(general);
        try {
            layers.add(Config.of(
                    LoadSettings.HINTS,
                    hints.deepCopy()
                            .retain(LoadSettings.HINTS.stream()
                                    .map(Setting::key)
                                    .toList())));
        } catch (ConfigException e) {
            throw new ProtocolException("The tap's hints for stream '" + stream + "' are wrong. " + e.getMessage(), e);
        }
        return new StreamSettings(layers);
    }

    /** Every value given, the one that counts first. */
    <T> Stream<T> all(Setting<T> setting) {
        return layers.stream().flatMap(layer -> layer.given(setting).stream());
    }

    <T> Optional<T> find(Setting<T> setting) {
        return all(setting).findFirst();
    }

    /** The default is that of the general layer, which alone has every setting. */
    <T> T get(Setting<T> setting) {
        return find(setting).orElseGet(() -> layers.get(layers.size() - 2).get(setting));
    }
}
