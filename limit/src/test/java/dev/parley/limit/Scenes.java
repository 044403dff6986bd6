package dev.parley.limit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.parley.events.task.Task;
import dev.parley.limit.LimitExceededException.Reason;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.assertj.core.api.ThrowableAssertAlternative;

/** What the limiter's tests are made of. */
final class Scenes {
    static final Duration SECOND = Duration.ofSeconds(1);

    private Scenes() {}

    static Limiter.Builder limit(int limit, OverLimit policy) {
        return Limiter.builder(limit).overLimit(policy);
    }

    /** On the test host, lets everything else run until it waits. */
    static void settle() throws InterruptedException {
        Task.sleep(Duration.ofNanos(1));
    }

    /** Starts a task and lets it run until it waits. */
    static <T> Task<T> start(Callable<T> body) throws InterruptedException {
        Task<T> task = Task.spawn("caller", body);
        settle();
        return task;
    }

    /** Asks for a place with no thread, and lets the manager think it over. */
    static CompletableFuture<Permit> ask(Lane limiter) throws InterruptedException {
        CompletableFuture<Permit> answer = limiter.acquireEvent().syncAsync();
        settle();
        return answer;
    }

    /** Takes places that are tied to no thread. */
    static List<Permit> hold(Lane limiter, int count) throws InterruptedException {
        List<Permit> permits = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            permits.add(ask(limiter).resultNow());
        }
        return permits;
    }

    /** Checks that the limiter has exactly so many places to give. */
    static void assertCapacity(Limiter limiter, int places) throws InterruptedException {
        List<Permit> permits = hold(limiter, places);
        assertThat(permits).noneMatch(Permit::isEvicted);
        CompletableFuture<Permit> oneMore = ask(limiter);
        assertThat(oneMore.state()).isNotEqualTo(CompletableFuture.State.SUCCESS);
        oneMore.cancel(true);
        permits.forEach(Permit::close);
    }

    static ThrowableAssertAlternative<LimitExceededException> assertRefused(Reason reason, ThrowingCallable call) {
        return assertThatExceptionOfType(LimitExceededException.class)
                .isThrownBy(call)
                .satisfies(refusal -> assertThat(refusal.reason()).isEqualTo(reason));
    }

    static ThrowableAssertAlternative<LimitExceededException> assertRefused(
            Reason reason, CompletableFuture<?> answer) {
        return assertRefused(reason, () -> {
            throw answer.exceptionNow();
        });
    }

    /** Waits for something that real threads do. */
    static void eventually(String what, BooleanSupplier condition) {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            assertThat(System.nanoTime() - start).as("waiting until " + what).isLessThan(TimeUnit.SECONDS.toNanos(20));
            LockSupport.parkNanos(100_000);
        }
    }
}
