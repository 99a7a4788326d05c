package dev.singer4j.conformance;

import java.nio.file.Path;
import org.junit.jupiter.api.Nested;

/** Everything that a database target must do. Each database's test class inherits it. */
abstract class DatabaseContract {
    abstract SqlStore open(Path folder);

    @Nested
    class Values extends ValuesSuite {
        Values() {
            super(DatabaseContract.this::open);
        }
    }

    @Nested
    class Shape extends ShapeSuite {
        Shape() {
            super(DatabaseContract.this::open);
        }
    }

    @Nested
    class Methods extends MethodsSuite {
        Methods() {
            super(DatabaseContract.this::open);
        }
    }

    @Nested
    class History extends HistorySuite {
        History() {
            super(DatabaseContract.this::open);
        }
    }

    @Nested
    class Deletes extends DeletesSuite {
        Deletes() {
            super(DatabaseContract.this::open);
        }
    }

    @Nested
    class Contracts extends ContractsSuite {
        Contracts() {
            super(DatabaseContract.this::open);
        }
    }

    @Nested
    class Upkeep extends UpkeepSuite {
        Upkeep() {
            super(DatabaseContract.this::open);
        }
    }

    @Nested
    class RandomInput extends PropertySuite {
        RandomInput() {
            super(DatabaseContract.this::open);
        }
    }

    @Nested
    class SharedMaterial extends SharedMaterialSuite {
        SharedMaterial() {
            super(DatabaseContract.this::open);
        }
    }

    @Nested
    class Runner extends RunnerSuite {
        Runner() {
            super(DatabaseContract.this::open);
        }
    }

    @Nested
    class State extends StateSuite {
        State() {
            super(DatabaseContract.this::open);
        }
    }

    @Nested
    class Crashes extends CrashSuite {
        Crashes() {
            super(DatabaseContract.this::open);
        }
    }

    @Nested
    class TypeChanges extends TypeChangesSuite {
        TypeChanges() {
            super(DatabaseContract.this::open);
        }
    }

    @Nested
    class Owners extends OwnersSuite {
        Owners() {
            super(DatabaseContract.this::open);
        }
    }

    @Nested
    class Repeats extends RepeatsSuite {
        Repeats() {
            super(DatabaseContract.this::open);
        }
    }
}
