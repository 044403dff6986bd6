package dev.parley.benchmarks.channels;

import dev.parley.benchmarks.channels.Row.Style;
import dev.parley.benchmarks.channels.Row.Threads;

/** The columns of the table. */
public enum Contender {
    PARLEY("Parley"),
    JOX("Jox"),
    JDK("JDK"),
    KOTLIN("Kotlin"),
    GO("Go");

    final String title;

    Contender(String title) {
        this.title = title;
    }

    boolean canExpress(Row row) {
        boolean parleyOnly = row.style() == Style.NACK || row.style() == Style.INLINE;
        return switch (this) {
            case PARLEY -> true;
            case JOX -> !parleyOnly;
            case JDK -> !row.shape().choosesAmongChannels();
            case KOTLIN -> !parleyOnly && row.threads() == Threads.VIRTUAL;
            case GO -> KOTLIN.canExpress(row) && row.work() == 0;
        };
    }

    Library<?> library() {
        return switch (this) {
            case PARLEY -> new ParleyLibrary();
            case JOX -> new JoxLibrary();
            case JDK -> new JdkLibrary();
            case KOTLIN, GO -> throw new IllegalArgumentException(title + " is not a Java library: use benchmarks/run");
        };
    }

    Workloads workloads() throws ReflectiveOperationException {
        if (this != KOTLIN) {
            return new JavaWorkloads<>(library());
        }
        // By name, because only benchmarks/run compiles the Kotlin fixture.
        return Class.forName(getClass().getPackageName() + ".KotlinWorkloads")
                .asSubclass(Workloads.class)
                .getConstructor()
                .newInstance();
    }
}
