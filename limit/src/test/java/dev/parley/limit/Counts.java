package dev.parley.limit;

/** The figures that most tests compare. */
record Counts(int limit, int active, int waiting, long admitted, long rejected, long evicted, long reclaimed) {
    static Counts of(Stats stats) {
        return new Counts(
                stats.limit(),
                stats.active(),
                stats.waiting(),
                stats.admitted(),
                stats.rejected(),
                stats.evicted(),
                stats.reclaimed());
    }
}
