package dev.parley.limit;

import static dev.parley.limit.Arguments.notNegative;
import static dev.parley.limit.Arguments.notNull;

import dev.parley.events.OfferLock;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Bounds how much work runs at once. Its ways in are those of a {@link Lane}. Any thread may use it.
 */
public final class Limiter extends Lane implements AutoCloseable {
    private static final int ADAPTIVE_START = 10;
    private static final int ADAPTIVE_MAX = 10_000;

    private final OverLimit overLimit;

    private Limiter(Entry entry, OverLimit overLimit) {
        super(entry, Terms.PLAIN);
        this.overLimit = overLimit;
    }

    /**
     * Makes a limiter that finds its own limit, between 1 and 10,000, and sheds what it cannot serve soon.
     *
     * @return the limiter
     */
    public static Limiter adaptive() {
        return builder(ADAPTIVE_START).adaptive(1, ADAPTIVE_MAX).build();
    }

    /**
     * Makes a limiter whose newcomers wait while it is full.
     *
     * @param limit how many may hold a place at once; zero admits nobody
     * @return the limiter
     */
    public static Limiter of(int limit) {
        return builder(limit).build();
    }

    /**
     * Makes a limiter.
     *
     * @param limit how many may hold a place at once; zero admits nobody
     * @param overLimit what to do with a newcomer while it is full
     * @return the limiter
     */
    public static Limiter of(int limit, OverLimit overLimit) {
        return builder(limit).overLimit(overLimit).build();
    }

    /**
     * Describes a limiter, to be refined and then built.
     *
     * @param limit how many may hold a place at once; zero admits nobody
     * @return the description
     */
    public static Builder builder(int limit) {
        return new Builder(notNegative(limit, "limit"));
    }

    /**
     * Changes the limit, without waiting. Growing lets waiters in; shrinking evicts nobody. An adaptive limit stays
     * within its bounds, and moves on from there.
     *
     * @param limit how many may hold a place at once
     */
    public void resize(int limit) {
        entry.core.resize(entry.core.settings.within(notNegative(limit, "limit")));
    }

    /**
     * Reads the counts, without waiting.
     *
     * @return the counts
     */
    public Stats stats() {
        LimiterCore core = entry.core;
        return core.lock.call(() -> core.figures.stats(core.places, core.waiting()));
    }

    /**
     * Gives the name that errors and Flight Recorder events carry.
     *
     * @return the name
     */
    public String name() {
        return entry.core.settings.name();
    }

    /**
     * Tells what is done with a newcomer while every place is taken.
     *
     * @return the policy
     */
    public OverLimit overLimit() {
        return overLimit;
    }

    /** Refuses waiters and newcomers, and lets holders finish. It does not wait, and closing twice is harmless. */
    @Override
    public void close() {
        OfferLock.requireStackRoom();
        entry.requests.close();
    }

    @Override
    public String toString() {
        return "limiter '" + name() + "'";
    }

    /** A limiter that has not been built. Each build makes a new one from the settings as they are then. */
    public static final class Builder {
        private final int limit;
        private String name = "limiter";
        private OverLimit overLimit = OverLimit.BLOCK;
        private int maxWaiting = 100_000;
        private @Nullable Duration maxWait;
        private Duration protectFor = Duration.ZERO;
        private Settings.@Nullable Bounds bounds;
        private boolean reclaimOnThreadEnd;
        private boolean ownThread;

        private Builder(int limit) {
            this.limit = limit;
        }

        /**
         * Names the limiter in errors, deadlock reports and Flight Recorder events.
         *
         * @param name by default {@code limiter}
         * @return this builder
         */
        public Builder name(String name) {
            this.name = notNull(name, "name");
            return this;
        }

        /**
         * Sets what is done with a newcomer while every place is taken.
         *
         * @param policy by default {@link OverLimit#BLOCK}
         * @return this builder
         */
        public Builder overLimit(OverLimit policy) {
            overLimit = notNull(policy, "overLimit");
            return this;
        }

        /**
         * Bounds how many wait for a place; beyond that the least urgent is refused at once. Zero makes any policy act
         * as kill-new.
         *
         * @param count by default 100,000
         * @return this builder
         */
        public Builder maxWaiting(int count) {
            maxWaiting = notNegative(count, "maxWaiting");
            return this;
        }

        /**
         * Bounds how long each waits for a place before it is refused. Zero makes any policy act as kill-new.
         *
         * @param duration on the host's clock; by default there is no bound
         * @return this builder
         */
        public Builder maxWait(Duration duration) {
            maxWait = notNegative(duration, "maxWait");
            return this;
        }

        /**
         * Spares holders from kill-old until they have held their place for so long. Newcomers wait meanwhile.
         *
         * @param duration on the host's clock; by default zero
         * @return this builder
         */
        public Builder protectFor(Duration duration) {
            protectFor = notNegative(duration, "protectFor");
            return this;
        }

        /**
         * Lets the limit move, from where it starts, to where more work at once would only be slower. Such a limiter
         * also sheds those who have waited several times as long as the work takes.
         *
         * @param min the lowest limit; at least 1, and at most the starting one
         * @param max the highest limit; at least the starting one
         * @return this builder
         */
        public Builder adaptive(int min, int max) {
            if (Arguments.positive(min, "adaptive minimum") > limit || max < limit) {
                throw new IllegalArgumentException("The limiter's adaptive bounds, " + min + " to " + max
                        + ", must include its starting limit, " + limit);
            }
            bounds = new Settings.Bounds(min, max);
            return this;
        }

        /**
         * Frees a permit's place whenever the thread that it is tied to ends, within 200 ms. A permit must then be
         * detached before it is handed on.
         *
         * @return this builder
         */
        public Builder reclaimOnThreadEnd() {
            reclaimOnThreadEnd = true;
            return this;
        }

        /**
         * Gives the manager a task of its own, which lasts until the limiter is closed. By default the manager runs on
         * its callers' threads, which is cheaper and needs no free carrier.
         *
         * @return this builder
         */
        public Builder onOwnThread() {
            ownThread = true;
            return this;
        }

        /**
         * Makes the limiter, which takes its clock and its task from the host that is installed here.
         *
         * @return the limiter
         */
        public Limiter build() {
            boolean noQueue = maxWaiting == 0 || Duration.ZERO.equals(maxWait);
            Settings settings = new Settings(
                    name,
                    noQueue ? OverLimit.KILL_NEW : overLimit,
                    maxWaiting,
                    noQueue ? null : maxWait,
                    TimeUnit.NANOSECONDS.convert(protectFor),
                    bounds,
                    reclaimOnThreadEnd,
                    ownThread);
            return new Limiter(new Entry(settings, limit), overLimit);
        }
    }
}
