package dev.parley.benchmarks.channels;

import java.util.List;

/**
 * What one contender did on one row.
 *
 * @param rounds the nanoseconds per message of each measured round, ascending
 */
record Cell(List<Double> rounds, double cpuNanos, double p99Nanos) {
    Cell {
        rounds = rounds.stream().sorted().toList();
    }

    /** All the forks' rounds, with the mean of their other figures. */
    static Cell pool(List<Cell> forks) {
        return new Cell(
                forks.stream().flatMap(fork -> fork.rounds.stream()).toList(),
                forks.stream().mapToDouble(Cell::cpuNanos).average().orElseThrow(),
                forks.stream().mapToDouble(Cell::p99Nanos).average().orElseThrow());
    }

    double nanos() {
        return quantile(0.5);
    }

    /** Whether the middle halves of the two cells' rounds do not even touch. */
    boolean clearlySlowerThan(Cell other) {
        return quantile(0.25) > other.quantile(0.75);
    }

    private double quantile(double fraction) {
        double rank = fraction * (rounds.size() - 1);
        return (rounds.get((int) Math.floor(rank)) + rounds.get((int) Math.ceil(rank))) / 2;
    }
}
