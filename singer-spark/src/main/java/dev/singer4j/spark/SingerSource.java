package dev.singer4j.spark;

import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableProvider;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.sources.DataSourceRegister;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;

/** The data source {@code singer}: one stream of a Singer tap as a table. Spark makes one of these for each {@code load()}. */
public final class SingerSource implements TableProvider, DataSourceRegister {
    /** The table whose schema Spark has just asked for. Discovery is too costly to repeat. */
    private @Nullable SingerTable inferred;

    @Override
    public String shortName() {
        return "singer";
    }

    @Override
    public boolean supportsExternalMetadata() {
        return true;
    }

    @Override
    public StructType inferSchema(CaseInsensitiveStringMap options) {
        inferred = new SingerTable(Options.of(options), Optional.empty());
        return inferred.schema();
    }

    @Override
    public Table getTable(StructType schema, Transform[] partitioning, Map<String, String> properties) {
        Options options = Options.of(new CaseInsensitiveStringMap(properties));
        SingerTable table = inferred;
        inferred = null;
        return table != null
                        && table.options().equals(options)
                        && table.schema().equals(schema)
                ? table
                : new SingerTable(options, Optional.of(schema));
    }
}
