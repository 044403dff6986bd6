package dev.parley.benchmarks.channels;

/** Every shape of row, in one language. */
public interface Workloads {
    /** Plays one round, in which each sender sends {@code turns} messages, and returns when every party has ended. */
    void play(Row row, int turns, Ledger ledger) throws InterruptedException;
}
