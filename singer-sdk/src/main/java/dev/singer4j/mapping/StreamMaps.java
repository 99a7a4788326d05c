package dev.singer4j.mapping;

import dev.singer4j.ConfigException;
import dev.singer4j.config.Config;
import dev.singer4j.config.Setting;
import dev.singer4j.config.Spelling;
import dev.singer4j.protocol.ActivateVersionMessage;
import dev.singer4j.protocol.BatchFiles;
import dev.singer4j.protocol.BatchMessage;
import dev.singer4j.protocol.Json;
import dev.singer4j.protocol.Message;
import dev.singer4j.protocol.MessageSink;
import dev.singer4j.protocol.Notice;
import dev.singer4j.protocol.RecordMessage;
import dev.singer4j.protocol.SchemaMessage;
import dev.singer4j.protocol.StateMessage;
import dev.singer4j.protocol.StreamMarker;
import dev.singer4j.schema.Names;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Drops, renames, filters and hashes streams and fields on their way to a sink, in the Meltano SDK's notation. */
public final class StreamMaps {
    /** The setting {@code stream_maps}. */
    public static final Setting<ObjectNode> RULES =
            Setting.object("stream_maps", "Drop, rename, filter and hash; see [Stream maps](stream-maps.md).");
    /** The setting {@code stream_map_config}. */
    public static final Setting<ObjectNode> CONSTANTS = Setting.object(
                    "stream_map_config", "Values for their expressions, such as `hash_key`.")
            .secret();

    private static final String OTHERS = "__else__";

    private final JsonNode rules;
    private final Map<String, StreamMap> maps = new HashMap<>();

    /**
     * Throws a {@link ConfigException} for any rule that is not supported.
     *
     * @hidden
     */
    public StreamMaps(Config config) {
        rules = config.find(RULES).orElseGet(Json::object);
        rules.forEachEntry((pattern, rule) -> {
            if (pattern.equals(OTHERS) && !drops(rule)) {
                throw new ConfigException("Setting 'stream_maps.__else__' must be null.");
            }
            if (!drops(rule)) {
                maps.put(
                        pattern,
                        new StreamMap(pattern, rule, config.find(CONSTANTS).orElseGet(Json::object)));
            }
        });
    }

    static boolean drops(JsonNode rule) {
        return rule.isNull() || rule.stringValue("").equals("__NULL__");
    }

    /** The patterns that hold for a stream under any of its names, those names last. All of them apply. */
    private List<String> patterns(List<String> names) {
        List<String> matching = rules.propertyNames().stream()
                .filter(pattern -> names.stream().anyMatch(name -> Names.matches(pattern, name)))
                .sorted(Comparator.comparing(names::contains))
                .toList();
        return matching.isEmpty() && rules.has(OTHERS) ? List.of(OTHERS) : matching;
    }

    /**
     * Whether there is no rule.
     *
     * @hidden
     */
    public boolean isEmpty() {
        return rules.isEmpty();
    }

    /**
     * Whether a stream is left out altogether. In a catalog it may have an id besides its name, and a rule may use either.
     *
     * @hidden
     */
    public boolean drops(String... names) {
        List<String> own = Stream.of(names).filter(rules::has).toList();
        return (own.isEmpty() ? patterns(List.of(names)) : own)
                .stream().map(rules::get).anyMatch(StreamMaps::drops);
    }

    /**
     * Whether the maps drop or overwrite any of the field at a dotted path.
     *
     * @hidden
     */
    public boolean hides(String stream, String field) {
        return chain(stream).stream().anyMatch(map -> map.hides(field));
    }

    /**
     * Whether some of a stream's records may be left out.
     *
     * @hidden
     */
    public boolean filters(String stream) {
        return !chain(stream).stream().allMatch(StreamMap::isComplete);
    }

    /**
     * Whether a record passes the stream's filters.
     *
     * @hidden
     */
    public boolean passes(String stream, ObjectNode record) {
        return !filters(stream)
                || apply(new RecordMessage(stream, record), chain(stream)).isPresent();
    }

    private static Optional<RecordMessage> apply(RecordMessage record, List<StreamMap> chain) {
        Optional<RecordMessage> mapped = Optional.of(record);
        for (StreamMap map : chain) {
            mapped = mapped.flatMap(map::apply);
        }
        return mapped;
    }

    /**
     * Refuses a rule for a stream that the tap does not have, which would otherwise do nothing.
     *
     * @hidden
     */
    public void checkStreams(Collection<String> streams) {
        for (String pattern : rules.propertyNames()) {
            if (!pattern.equals(OTHERS) && streams.stream().noneMatch(stream -> Names.matches(pattern, stream))) {
                throw new ConfigException("Setting 'stream_maps." + pattern + "' matches no stream; "
                        + Spelling.suggestion(pattern, streams).orElse("discovery lists them."));
            }
        }
    }

    private List<StreamMap> chain(String... names) {
        return patterns(List.of(names)).stream()
                .map(maps::get)
                .filter(Objects::nonNull)
                .toList();
    }

    /**
     * A sink that applies the maps, and hands on what is left.
     *
     * @hidden
     */
    public MessageSink before(MessageSink sink, Consumer<String> warnings) {
        return rules.isEmpty() ? sink : new Mapping(sink, warnings);
    }

    private final class Mapping implements MessageSink {
        private final MessageSink sink;
        private final Consumer<String> warnings;
        private final Map<String, Optional<List<StreamMap>>> chains = new HashMap<>();
        private final Map<String, String> sources = new HashMap<>();
        private final Map<String, String> ids = new HashMap<>();
        private final Set<String> warned = new HashSet<>();

        Mapping(MessageSink sink, Consumer<String> warnings) {
            this.sink = sink;
            this.warnings = warnings;
        }

        private boolean isDropped(String stream) {
            return drops(stream, ids.getOrDefault(stream, stream));
        }

        private List<StreamMap> chainOf(String stream) {
            return chain(stream, ids.getOrDefault(stream, stream));
        }

        /** A stream's name after the maps. */
        private String nameOf(String stream) {
            String name = stream;
            for (StreamMap map : chainOf(stream)) {
                name = map.name(name);
            }
            return name;
        }

        /** Empty for a stream that is dropped. */
        private Optional<List<StreamMap>> of(String stream) {
            return chains.computeIfAbsent(stream, name -> {
                String other = isDropped(name) ? null : sources.put(nameOf(name), name);
                if (other != null && !other.equals(name)) {
                    throw new ConfigException("The stream maps give both '" + other + "' and '" + name + "' the name '"
                            + nameOf(name) + "'.");
                }
                return isDropped(name) ? Optional.empty() : Optional.of(chainOf(name));
            });
        }

        @Override
        public void accept(Message message) {
            if (message instanceof RecordMessage record) {
                of(record.stream()).flatMap(chain -> apply(record, chain)).ifPresent(sink::accept);
            } else if (message instanceof SchemaMessage schema) {
                Optional<String> id = schema.marker().flatMap(StreamMarker::bookmark);
                if (id.isPresent() && ids.putIfAbsent(schema.stream(), id.get()) == null) {
                    chains.remove(schema.stream());
                }
                of(schema.stream()).ifPresent(chain -> map(schema, chain));
            } else if (message instanceof StateMessage state) {
                sink.accept(new StateMessage(
                        state.value(),
                        state.finished().stream()
                                .filter(stream -> !isDropped(stream))
                                .map(this::nameOf)
                                .toList(),
                        state.end(),
                        state.notices().stream()
                                .map(notice -> new Notice(
                                        notice.kind(),
                                        isDropped(notice.stream()) ? notice.stream() : nameOf(notice.stream()),
                                        notice.rows(),
                                        notice.detail(),
                                        notice.remedy()))
                                .toList(),
                        state.offer()));
            } else if (message instanceof ActivateVersionMessage activation) {
                of(activation.stream())
                        .filter(chain -> chain.stream().allMatch(StreamMap::isComplete))
                        .ifPresent(chain -> sink.accept(
                                new ActivateVersionMessage(nameOf(activation.stream()), activation.version())));
            } else if (message instanceof BatchMessage batch) {
                BatchFiles.read(batch, 1 << 30, this::accept);
            }
        }

        private void map(SchemaMessage schema, List<StreamMap> chain) {
            SchemaMessage mapped = schema;
            for (StreamMap map : chain) {
                map.checkNames(
                        mapped,
                        warning -> Optional.of(warning).filter(warned::add).ifPresent(warnings));
                mapped = map.apply(mapped);
            }
            sink.accept(mapped);
        }
    }
}
