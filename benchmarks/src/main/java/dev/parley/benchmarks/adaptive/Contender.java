package dev.parley.benchmarks.adaptive;

import com.netflix.concurrency.limits.Limit;
import com.netflix.concurrency.limits.limit.Gradient2Limit;
import com.netflix.concurrency.limits.limit.VegasLimit;
import com.netflix.concurrency.limits.limit.WindowedLimit;
import com.netflix.concurrency.limits.limiter.SimpleLimiter;
import dev.parley.events.Event;
import dev.parley.limit.LimitExceededException;
import dev.parley.limit.Limiter;
import dev.parley.limit.Permit;
import io.vavr.control.Option;
import java.util.function.Consumer;
import java.util.function.IntSupplier;

/** The adaptive limits that are compared, each with its defaults. */
enum Contender {
    PARLEY("Parley"),
    VEGAS("Vegas"),
    WINDOWED_VEGAS("Windowed Vegas"),
    GRADIENT2("Gradient2"),
    WINDOWED_GRADIENT2("Windowed Gradient2");

    final String title;

    /** Starts work, which says when it has ended and whether it was dropped; or else refuses it. */
    interface Entrance {
        void enter(Consumer<Consumer<Boolean>> work, Runnable refused);
    }

    record Gate(Entrance entrance, IntSupplier limit) {}

    Contender(String title) {
        this.title = title;
    }

    Gate open(VirtualTime clock) {
        return switch (this) {
            case PARLEY -> parley();
            case VEGAS -> netflix(VegasLimit.newDefault(), clock);
            case WINDOWED_VEGAS -> netflix(WindowedLimit.newBuilder().build(VegasLimit.newDefault()), clock);
            case GRADIENT2 -> netflix(Gradient2Limit.newDefault(), clock);
            case WINDOWED_GRADIENT2 -> netflix(WindowedLimit.newBuilder().build(Gradient2Limit.newDefault()), clock);
        };
    }

    private static Gate parley() {
        Limiter limiter = Limiter.adaptive();
        Event<Option<Permit>> answer = limiter.acquireEvent()
                .<Option<Permit>>wrap(Option::some)
                .recover(LimitExceededException.class, refusal -> Option.none());
        return new Gate(
                (work, refused) -> answer.syncAsync()
                        .thenAccept(permits -> permits.onEmpty(refused)
                                .forEach(permit -> work.accept(dropped -> {
                                    if (dropped) {
                                        permit.dropped();
                                    }
                                    permit.close();
                                }))),
                () -> limiter.stats().limit());
    }

    private static Gate netflix(Limit limit, VirtualTime clock) {
        SimpleLimiter<String> limiter = SimpleLimiter.newBuilder()
                .limit(limit)
                .nanoClock(clock::nanoTime)
                .build();
        return new Gate(
                (work, refused) -> limiter.acquire("")
                        .ifPresentOrElse(
                                listener -> work.accept(dropped -> {
                                    if (dropped) {
                                        listener.onDropped();
                                    } else {
                                        listener.onSuccess();
                                    }
                                }),
                                refused),
                limiter::getLimit);
    }
}
