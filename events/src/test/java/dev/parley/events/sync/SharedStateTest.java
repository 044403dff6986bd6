package dev.parley.events.sync;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofNanos;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.events.Event;
import dev.parley.events.Unit;
import dev.parley.events.fixture.ManualClock;
import dev.parley.events.fixture.Running;
import dev.parley.events.fixture.Uncaught;
import dev.parley.events.task.Scope;
import dev.parley.events.task.Task;
import dev.parley.handler.host.Host;
import dev.parley.handler.host.Installed;
import dev.parley.handler.host.TestHost;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Uncaught.class)
class SharedStateTest {
    @Test
    void anIVarIsSetOnceForEveryReader() throws Exception {
        IVar<String> answer = new IVar<>("answer");
        var early = List.of(answer.readEvent().syncAsync(), answer.readEvent().syncAsync());
        assertThat(answer.tryRead()).isEmpty();

        answer.put("a");

        assertThat(early).allSatisfy(read -> assertThat(read).isCompletedWithValue("a"));
        assertThat(answer.tryPut("b")).isFalse();
        assertThat(answer.fail(new IOException())).isFalse();
        assertThatThrownBy(() -> answer.put("b")).hasMessageContaining("put(answer)");
        assertThat(answer.read()).isEqualTo("a");
        Thread.currentThread().interrupt();
        assertThatThrownBy(answer::read).isInstanceOf(InterruptedException.class);
    }

    @Test
    void aFailedIVarThrowsAtEveryRead() {
        IVar<String> answer = new IVar<>();
        IOException cause = new IOException();
        assertThat(answer.fail(cause)).isTrue();
        assertThat(answer.isSet()).isTrue();
        assertThatThrownBy(answer::read).hasCauseReference(cause);
        assertThatThrownBy(answer::tryRead).hasCauseReference(cause);
    }

    @Test
    void anMVarShowsAValueToEveryReaderBeforeOneTakerGetsIt() {
        MVar<Integer> box = MVar.empty();
        var first = box.takeEvent().syncAsync();
        var second = box.takeEvent().syncAsync();
        var reads = List.of(box.readEvent().syncAsync(), box.readEvent().syncAsync());

        assertThat(box.tryPut(1)).isTrue();

        assertThat(first).isCompletedWithValue(1);
        assertThat(reads).allSatisfy(read -> assertThat(read).isCompletedWithValue(1));
        assertThat(second).isNotDone();
        assertThat(box.tryRead()).isEmpty();
    }

    @Test
    void anMVarTakesWaitingPutsInOrder() throws Exception {
        MVar<Integer> box = MVar.of(0);
        var puts =
                IntStream.of(1, 2, 3).mapToObj(i -> box.putEvent(i).syncAsync()).toList();
        puts.get(1).cancel(false);

        assertThat(box.tryPut(9)).isFalse();
        assertThat(List.of(box.take(), box.read(), box.take(), box.take())).containsExactly(0, 1, 1, 3);
        assertThat(box.tryTake()).isEmpty();
    }

    @Test
    void anMVarIsALockAroundItsValue() throws Exception {
        MVar<Integer> counter = MVar.of(0);
        Running.together(4, index -> {
            for (int done = 0; done < 5_000; ) {
                for (int value : counter.takeEvent().sync(ofNanos(done % 50 * 100))) {
                    counter.put(value + 1);
                    done++;
                }
            }
            return index;
        });
        assertThat(counter.take()).isEqualTo(20_000);
    }

    @Test
    void aSemaphoreServesWaitersInOrderAndNobodyBarges() {
        EventSemaphore semaphore = new EventSemaphore(0);
        List<Integer> order = new ArrayList<>();
        var waiters = IntStream.range(0, 4)
                .mapToObj(i -> semaphore
                        .acquireEvent()
                        .onCommit(permit -> order.add(i))
                        .syncAsync())
                .toList();
        waiters.get(1).cancel(false);

        semaphore.release(2);
        assertThat(semaphore.tryAcquire()).isFalse();
        semaphore.release(3);

        assertThat(order).containsExactly(0, 2, 3);
        assertThat(semaphore.availablePermits()).isEqualTo(2);
    }

    @Test
    void allWhomOneReleaseServesAreClaimedBeforeAnyRuns() {
        EventSemaphore semaphore = new EventSemaphore(0);
        IVar<String> later = new IVar<>();
        semaphore.acquireEvent().onCommit(permit -> later.put("later")).syncAsync();
        var second = Event.prioritize(semaphore.acquireEvent().as("permit"), later.readEvent())
                .syncAsync();
        semaphore.release(2);
        assertThat(second).isCompletedWithValue("permit");
    }

    @Test
    void aSemaphoreLeaksNoPermitToTimeoutsCancelsOrFailures() {
        TestHost.explore(100, () -> {
            EventSemaphore semaphore = new EventSemaphore(2);
            try (Scope scope = Scope.open()) {
                for (int i = 0; i < 3; i++) {
                    scope.run("timed", () -> {
                        for (Unit permit : semaphore.acquireEvent().sync(ofMillis(1))) {
                            Task.sleep(ofMillis(1));
                            semaphore.release();
                        }
                    });
                }
                Task<?> victim = scope.spawn("victim", () -> semaphore.call(Event.never()::sync));
                Task.sleep(ofMillis(1));
                victim.cancel();
                scope.join();
            }
            assertThat(semaphore.availablePermits()).isEqualTo(2);
        });
    }

    @Test
    void aSemaphoreNeverAdmitsTooManyRealThreads() throws Exception {
        EventSemaphore semaphore = new EventSemaphore(2);
        AtomicInteger inside = new AtomicInteger();
        List<Integer> peaks = Running.together(6, index -> {
            int peak = 0;
            for (int i = 0; i < 3_000; i++) {
                if (semaphore.acquireEvent().sync(ofNanos(i % 40 * 500)).isDefined()) {
                    peak = Math.max(peak, inside.incrementAndGet());
                    Thread.yield();
                    inside.decrementAndGet();
                    semaphore.release();
                }
            }
            return peak;
        });
        assertThat(peaks).allMatch(peak -> peak <= 2).anyMatch(peak -> peak > 0);
        assertThat(semaphore.availablePermits()).isEqualTo(2);
    }

    @Test
    void aSemaphoreInAnIdleSetGivesNothingAway() {
        EventSemaphore semaphore = new EventSemaphore(0);
        EventSet<Unit> set = new EventSet<>();
        set.add(semaphore.acquireEvent());
        assertThat(set.event().poll()).isEmpty();
        CompletableFuture<Unit> behind = semaphore.acquireEvent().syncAsync();

        semaphore.release(2);

        assertThat(behind).isCompleted();
        assertThat(semaphore.availablePermits()).isOne();
        assertThat(set.event().poll()).isNotEmpty();
        assertThat(semaphore.availablePermits()).isZero();
    }

    @Test
    void anInterruptedThreadTakesNothingUnlessItOnlyTries() {
        EventSemaphore semaphore = new EventSemaphore(1, "db");
        Thread.currentThread().interrupt();
        assertThatThrownBy(semaphore::acquire)
                .isInstanceOf(InterruptedException.class)
                .hasMessageContaining("acquire(db)");
        Thread.currentThread().interrupt();
        assertThat(semaphore.tryAcquire()).isTrue();
        assertThat(Thread.interrupted()).isTrue();
    }

    @Test
    void badArgumentsAreRefusedWithNothingChanged() {
        EventSemaphore semaphore = new EventSemaphore(Integer.MAX_VALUE - 1);
        assertThatThrownBy(() -> semaphore.release(2)).isInstanceOf(IllegalStateException.class);
        assertThatThrownBy(() -> semaphore.release(-1)).isInstanceOf(IllegalArgumentException.class);
        assertThat(semaphore.availablePermits()).isEqualTo(Integer.MAX_VALUE - 1);
        assertThatThrownBy(() -> new EventSemaphore(-1)).isInstanceOf(IllegalArgumentException.class);
        assertThatThrownBy(() -> MVar.empty().putEvent(null)).hasMessageContaining("must not be null");
        assertThatThrownBy(() -> MVar.of(null)).hasMessageContaining("must not be null");
        assertThatThrownBy(() -> new IVar<>().put(null)).hasMessageContaining("must not be null");
    }

    @Test
    void aTryThatNeedsNoSyncIsAnnouncedAllTheSame() {
        ManualClock clock = new ManualClock();
        List<String> announced = new ArrayList<>();
        clock.onSync = operation -> announced.add(operation.get());
        try (Installed installed = Host.install(clock)) {
            MVar.empty("cell").tryTake();
        }
        assertThat(announced).containsExactly("try to take(cell)");
    }
}
