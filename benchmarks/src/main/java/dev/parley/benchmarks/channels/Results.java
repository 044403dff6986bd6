package dev.parley.benchmarks.channels;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What a run has measured, in the order it was measured. */
final class Results {
    final Map<Row, Map<Contender, Cell>> cells = new LinkedHashMap<>();
    final Map<Probe, Map<Contender, Double>> probes = new EnumMap<>(Probe.class);
    final List<String> failures = new ArrayList<>();

    Map<Contender, Cell> of(Row row) {
        return cells.getOrDefault(row, Map.of());
    }

    /** The fastest of these peers on the row, if Parley and any of them ran it. */
    Optional<Contender> best(Row row, Set<Contender> peers) {
        Map<Contender, Cell> ran = of(row);
        return peers.stream()
                .filter(peer -> ran.containsKey(peer) && ran.containsKey(Contender.PARLEY))
                .min(Comparator.comparingDouble(peer -> ran.get(peer).nanos()));
    }

    /** How many times as fast as the fastest of these peers Parley was. */
    Optional<Double> speedup(Row row, Set<Contender> peers) {
        return best(row, peers)
                .map(peer -> of(row).get(peer).nanos()
                        / of(row).get(Contender.PARLEY).nanos());
    }
}
