package dev.parley.limit;

import org.jspecify.annotations.Nullable;

/**
 * A queue from which any member can be taken in constant time, with no allocation. Its owner's lock guards it.
 *
 * @param <T> the members
 */
@SuppressWarnings("NullAway") // A link that is in a ring has both neighbours.
final class Ring<T> {
    /** The ring's place in a {@link Ranking}, if it has one. */
    final Long rank;

    private final Link<T> ends = new Link<>(null);

    /** A member's place in at most one ring. */
    static final class Link<T> {
        private final T member;
        private @Nullable Ring<T> ring;
        private Link<T> before = this;
        private Link<T> after = this;

        Link(T member) {
            this.member = member;
        }

        @Nullable
        Ring<T> ring() {
            return ring;
        }

        /** Leaves its ring, if it is in one. */
        void remove() {
            if (ring != null) {
                before.after = after;
                after.before = before;
                before = this;
                after = this;
                ring = null;
            }
        }
    }

    Ring(Long rank) {
        this.rank = rank;
    }

    /** Puts a link that is in no ring at the end. */
    void add(Link<T> link) {
        link.ring = this;
        link.before = ends.before;
        link.after = ends;
        ends.before.after = link;
        ends.before = link;
    }

    @Nullable
    T first() {
        return ends.after.member;
    }

    @Nullable
    T last() {
        return ends.before.member;
    }
}
