package dev.singer4j.spark;

import dev.singer4j.ConfigException;
import dev.singer4j.protocol.Json;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.connector.read.SupportsPushDownRequiredColumns;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** One stream of a tap, with its columns. */
final class SingerTable implements SupportsRead {
    private final Options options;
    private final StreamChoice stream;
    private final StructType schema;

    /** {@code given} is the user's schema, which takes the place of the discovered one. */
    SingerTable(Options options, Optional<StructType> given) {
        this.options = options;
        stream = new StreamChoice(options);
        Map<String, StructField> columns = new LinkedHashMap<>();
        Stream.of(given.orElseGet(this::discovered), chosenTypes())
                .flatMap(struct -> Arrays.stream(struct.asNullable().fields()))
                .forEach(field -> columns.put(field.name(), field));
        if (columns.isEmpty()) {
            throw new ConfigException(options.tapName() + " declares no field of the stream '" + options.stream()
                    + "'; give its columns with the option 'types'.");
        }
        columns.values().forEach(field -> Conversion.of(field, ""));
        String rescue = options.rescueColumn();
        if (rescue != null) {
            if (stream.fields().containsKey(rescue)) {
                throw new ConfigException("The stream has a field '" + rescue + "'; choose another 'rescue_column'.");
            }
            columns.put(rescue, DataTypes.createStructField(rescue, DataTypes.StringType, true));
        }
        schema = new StructType(columns.values().toArray(StructField[]::new));
    }

    private StructType discovered() {
        return SparkTypes.struct(stream.fields(), stream.schema().orElseGet(Json::object));
    }

    private StructType chosenTypes() {
        try {
            return options.types() == null ? new StructType() : StructType.fromDDL(options.types());
        } catch (Exception e) {
            // Scala throws its checked ParseException without declaring it.
            throw new ConfigException(
                    "The option 'types' must list columns with their Spark types, as in: id decimal(38,0), note string.");
        }
    }

    Options options() {
        return options;
    }

    @Override
    public String name() {
        return options.tapName() + "." + options.stream();
    }

    @Override
    @SuppressWarnings("deprecation") // TableProvider still speaks of StructType.
    public StructType schema() {
        return schema;
    }

    @Override
    public Set<TableCapability> capabilities() {
        return Set.of(TableCapability.BATCH_READ, TableCapability.MICRO_BATCH_READ);
    }

    @Override
    public ScanBuilder newScanBuilder(CaseInsensitiveStringMap unused) {
        return new SupportsPushDownRequiredColumns() {
            private List<String> required = List.of(schema.fieldNames());

            @Override
            public void pruneColumns(StructType needed) {
                required = List.of(needed.fieldNames());
            }

            @Override
            public Scan build() {
                return new SingerScan(options, stream, schema, required);
            }
        };
    }
}
