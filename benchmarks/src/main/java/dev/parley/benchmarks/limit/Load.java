package dev.parley.benchmarks.limit;

import org.openjdk.jmh.infra.Blackhole;

/** Who calls a limiter, and what they do inside. */
public enum Load {
    ALONE("One caller", 1, 1, 0),
    HELD("One caller, 10,000 holders", 1, 1, 10_000),
    COMPUTING("64 callers, limit 8, computing", 64, 8, 0),
    YIELDING("64 callers, limit 8, yielding", 64, 8, 0);

    final String title;
    final int callers;
    final int free;
    final int held;

    Load(String title, int callers, int free, int held) {
        this.title = title;
        this.callers = callers;
        this.free = free;
        this.held = held;
    }

    /** Holders could slow down only Parley; and in a crowd kill-old would evict, and adaptive limits refuse. */
    boolean suits(Contender contender) {
        return switch (this) {
            case ALONE -> true;
            case HELD -> contender == Contender.PARLEY || contender == Contender.KILL_OLD;
            case COMPUTING, YIELDING ->
                contender != Contender.KILL_OLD
                        && contender != Contender.ADAPTIVE
                        && contender != Contender.NETFLIX_ADAPTIVE;
        };
    }

    /** Virtual threads that only compute never fill a limit above the number of carriers; ones that yield do. */
    Runnable work() {
        return switch (this) {
            case ALONE, HELD -> () -> {};
            case COMPUTING -> () -> Blackhole.consumeCPU(500);
            case YIELDING -> Thread::yield;
        };
    }
}
