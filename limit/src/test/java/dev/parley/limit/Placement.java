package dev.parley.limit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.events.ThrowingConsumer;
import dev.parley.handler.host.TestHost;
import java.time.Duration;

/** Where a test's manager runs. */
enum Placement {
    INLINE,
    OWN_THREAD;

    private static final int SEEDS = 12;

    Limiter build(Limiter.Builder builder) {
        return (this == INLINE ? builder : builder.onOwnThread()).build();
    }

    void explore(Limiter.Builder builder, ThrowingConsumer<Limiter, Exception> test) {
        explore(SEEDS, builder, test);
    }

    /**
     * Runs the test on a fresh limiter under each seed. No place may be left taken, no waiter left waiting, and no task
     * left running once the limiter is closed.
     */
    void explore(int seeds, Limiter.Builder builder, ThrowingConsumer<Limiter, Exception> test) {
        TestHost.options().grace(Duration.ZERO).explore(seeds, () -> {
            try (Limiter limiter = build(builder)) {
                test.accept(limiter);
                Scenes.settle();
                assertThat(limiter.stats().active()).as("places left taken").isZero();
                assertThat(limiter.stats().waiting()).as("waiters left").isZero();
            }
            Scenes.settle();
        });
    }
}
