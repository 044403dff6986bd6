package dev.parley.limit;

import java.util.Objects;
import java.util.TreeMap;

/**
 * Members in order of rank, and within a rank in order of arrival. Its costs grow with the number of ranks, not of
 * members. Its owner's lock guards it.
 *
 * @param <T> the members
 */
final class Ranking<T> {
    /** None of them is empty. */
    private final TreeMap<Long, Ring<T>> rings = new TreeMap<>();

    private int size;

    /** Adds a member, or moves it if its rank has changed. On a full heap it changes nothing. */
    void put(Ring.Link<T> link, long rank) {
        Ring<T> ring = rings.computeIfAbsent(rank, Ring::new);
        if (link.ring() != ring) {
            remove(link);
            ring.add(link);
            size++;
        }
    }

    void remove(Ring.Link<T> link) {
        Ring<T> ring = link.ring();
        if (ring != null) {
            link.remove();
            size--;
            if (ring.first() == null) {
                rings.remove(ring.rank);
            }
        }
    }

    int size() {
        return size;
    }

    /** Gives the members of the lowest rank. There must be some. */
    Ring<T> lowest() {
        return Objects.requireNonNull(rings.get(rings.firstKey()));
    }

    /** Gives the members of the highest rank. There must be some. */
    Ring<T> highest() {
        return Objects.requireNonNull(rings.get(rings.lastKey()));
    }
}
