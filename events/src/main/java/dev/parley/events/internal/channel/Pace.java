package dev.parley.events.internal.channel;

import java.util.concurrent.atomic.AtomicIntegerArray;

/**
 * Lets the two sides of a busy buffer work in runs: a run of sends on one core is far cheaper than sends and receives
 * that alternate between two. A side that has to wait leaves the other alone until that has to wait too, or for a few
 * microseconds at most.
 *
 * <p>It is written under the channel's lock and read without, and is only a hint.
 */
final class Pace {
    private static final int INTS_PER_LINE = 16;
    private static final int SLOW_SPINS_PER_VALUE = 32;

    /** Counts the waits, in a cache line of its own, so that watching it does not slow the side that is running. */
    private final AtomicIntegerArray waits = new AtomicIntegerArray(2 * INTS_PER_LINE);

    void countWait() {
        waits.setRelease(INTS_PER_LINE, waits() + 1);
    }

    private int waits() {
        return waits.get(INTS_PER_LINE);
    }

    /** The wait of a side whose run is over. It is counted when it joins the queue. */
    final class Rest extends PlainWait {
        private final int number = waits() + 1;
        private final Buffer buffer;
        private final int sizeAtStart;
        private final int headStart;

        Rest(ChannelCore channel, Buffer buffer, int headStart) {
            super(channel);
            this.buffer = buffer;
            this.sizeAtStart = buffer.size();
            this.headStart = headStart;
        }

        @Override
        public int headStart() {
            return headStart;
        }

        @Override
        public boolean partnerHasStopped() {
            return waits() != number;
        }

        @Override
        public boolean partnerIsSlow() {
            return Math.abs(buffer.size() - sizeAtStart) < headStart / SLOW_SPINS_PER_VALUE;
        }
    }
}
