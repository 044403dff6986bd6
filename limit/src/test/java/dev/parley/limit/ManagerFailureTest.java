package dev.parley.limit;

import static dev.parley.limit.OverLimit.KILL_OLD;
import static dev.parley.limit.Scenes.limit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.handler.Cancel;
import dev.parley.handler.Environment;
import dev.parley.handler.Suspension;
import dev.parley.handler.host.Handler;
import dev.parley.handler.host.Host;
import dev.parley.handler.host.Installed;
import dev.parley.handler.host.Waiting;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/** A manager that fails, here because its clock does, leaves nobody hanging. */
class ManagerFailureTest {
    private static final Error BROKEN = new InternalError("the clock broke");

    @OnBoth
    void waitersAndNewcomersGetItsFailure(Placement placement) throws Exception {
        AtomicBoolean broken = new AtomicBoolean();
        Limiter limiter;
        try (Installed host = Host.install(new BreakableClock(broken))) {
            limiter = placement.build(limit(1, KILL_OLD).protectFor(Duration.ofDays(1)));
        }
        Permit holder = limiter.acquire();
        List<CompletableFuture<Permit>> waiters =
                Stream.generate(limiter.acquireEvent()::syncAsync).limit(3).toList();
        broken.set(true);
        limiter.resize(2);

        for (CompletableFuture<Permit> waiter : waiters) {
            assertThatThrownBy(waiter::get)
                    .cause()
                    .isInstanceOf(IllegalStateException.class)
                    .hasCause(BROKEN);
        }
        assertThatIllegalStateException().isThrownBy(limiter::acquire).withCause(BROKEN);
        assertThatIllegalStateException().isThrownBy(limiter::tryAcquire).withCause(BROKEN);
        holder.close();
        assertThatIllegalStateException().isThrownBy(limiter::tryAcquire).withCause(BROKEN);
        assertThatThrownBy(limiter.acquireAsync()::get).hasRootCause(BROKEN);
        assertThat(Counts.of(limiter.stats())).isEqualTo(new Counts(2, 0, 0, 1, 0, 0, 0));
        limiter.close();
    }

    /** A host that blocks its threads, and gives them a clock that can be broken for the manager. */
    private static final class BreakableClock implements Handler, Environment {
        private final Environment system = Suspension.environment();
        private final AtomicBoolean broken;

        BreakableClock(AtomicBoolean broken) {
            this.broken = broken;
        }

        @Override
        public void park(Waiting waiting, Runnable cleanup) throws InterruptedException {
            CountDownLatch resumed = new CountDownLatch(1);
            waiting.onResume(resumed::countDown);
            resumed.await();
        }

        @Override
        public Environment environment(Environment displaced) {
            return this;
        }

        @Override
        public void start(String name, Runnable body) {
            system.start(name, () -> {
                try (Installed host = Host.install(this)) {
                    body.run();
                }
            });
        }

        @Override
        public long nanoTime() {
            if (broken.get()
                    && Arrays.stream(new Throwable().getStackTrace())
                            .anyMatch(frame -> frame.getClassName().equals(Admission.class.getName()))) {
                throw BROKEN;
            }
            return system.nanoTime();
        }

        @Override
        public Cancel schedule(long delayNanos, Runnable action) {
            return system.schedule(delayNanos, action);
        }

        @Override
        public int nextInt(int bound) {
            return system.nextInt(bound);
        }
    }
}
