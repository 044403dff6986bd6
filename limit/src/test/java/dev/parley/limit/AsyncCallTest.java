package dev.parley.limit;

import static dev.parley.limit.OverLimit.BLOCK;
import static dev.parley.limit.Scenes.SECOND;
import static dev.parley.limit.Scenes.limit;
import static dev.parley.limit.Scenes.settle;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import dev.parley.events.Event;
import dev.parley.events.Unit;
import dev.parley.events.task.Task;
import dev.parley.handler.ContextHook;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Where the work of a {@code callAsync} runs, and how it hears of a cancel. On real threads. */
class AsyncCallTest {
    private final CountDownLatch begun = new CountDownLatch(1);
    private final CountDownLatch mayEnd = new CountDownLatch(1);

    @OnBoth
    void queuedWorkSeesNothingOfTheRequestThatFreedItsPlace(Placement placement) throws Exception {
        for (ThreadLocal<String> user : List.of(new ThreadLocal<String>(), new InheritableThreadLocal<String>())) {
            try (Limiter limiter = placement.build(limit(1, BLOCK))) {
                Permit alices = limiter.acquire();
                List<CompletableFuture<String>> seen = Stream.generate(() -> limiter.callAsync(() -> {
                            String found = String.valueOf(user.get());
                            user.set("an earlier waiter");
                            return CompletableFuture.completedFuture(found);
                        }))
                        .limit(3)
                        .toList();
                Thread.ofPlatform().start(() -> {
                    user.set("alice");
                    alices.close();
                });
                assertThat(seen).map(CompletableFuture::join).containsOnly("null");
            }
        }
    }

    @Test
    void queuedWorkHasItsCallersContextOnATaskAndOnAnExecutor() throws Exception {
        ThreadLocal<String> user = new ThreadLocal<>();
        try (Limiter limiter = Limiter.of(0);
                ExecutorService pool = Executors.newSingleThreadExecutor();
                ContextHook hook = ContextHook.install(task -> {
                    String captured = user.get();
                    return () -> {
                        String before = user.get();
                        user.set(captured);
                        task.run();
                        user.set(before);
                    };
                })) {
            Callable<CompletableFuture<String>> work = () -> CompletableFuture.completedFuture(user.get());
            user.set("bob");
            var calls = List.of(limiter.callAsync(work), limiter.callAsync(work, pool));
            user.set("alice");
            limiter.resize(1);
            assertThat(calls).map(CompletableFuture::join).containsOnly("bob");
        }
    }

    @OnBoth
    void queuedWorkThatIsSlowToStartHoldsUpNobody(Placement placement) throws Exception {
        try (Limiter limiter = placement.build(limit(1, BLOCK))) {
            Permit holder = limiter.acquire();
            CompletableFuture<String> slow = limiter.callAsync(() -> CompletableFuture.completedFuture(dawdle()));
            holder.close();
            begun.await();
            limiter.resize(100);
            assertThat(limiter.call(() -> "in")).isEqualTo("in");
            mayEnd.countDown();
            assertThat(slow.get()).isEqualTo("slow");
        }
    }

    @OnBoth
    void aSlowDependentOfAWaiterThatTheManagerLetsInHoldsUpNobodyEither(Placement placement) throws Exception {
        try (Limiter limiter = placement.build(limit(0, BLOCK))) {
            CompletableFuture<Permit> slow =
                    limiter.acquireEvent().onCommit(permit -> dawdle()).syncAsync();
            CompletableFuture<Permit> behind = limiter.acquireAsync();
            limiter.resize(2);
            begun.await();
            behind.get().close();
            mayEnd.countDown();
            slow.get().close();
        }
    }

    @Test
    void anExecutorRunsTheWorkAndOneThatRefusesOrDropsItCostsNoPlace() throws Exception {
        Callable<CompletableFuture<String>> work =
                () -> CompletableFuture.completedFuture(Thread.currentThread().getName());
        try (Limiter limiter = Limiter.of(1)) {
            assertThat(limiter.callAsync(work, task -> new Thread(task, "chosen").start())
                            .get())
                    .isEqualTo("chosen");

            RuntimeException refusal = new RejectedExecutionException();
            assertThat(limiter.callAsync(work, task -> {
                                throw refusal;
                            })
                            .exceptionNow())
                    .isSameAs(refusal);
            assertThat(limiter.stats().active()).isZero();

            Queue<Runnable> stuck = new ArrayDeque<>();
            limiter.callAsync(() -> fail("started"), stuck::add).cancel(true);
            assertThat(limiter.stats().active()).isZero();
            stuck.remove().run();
        }
    }

    @OnBoth
    void aTimeoutTellsWorkThatHadWaitedAndCountsAsADropButSuccessTellsNothing(Placement placement) {
        placement.explore(limit(1, BLOCK), limiter -> {
            Permit first = limiter.callAsync(CompletableFuture::completedFuture).resultNow();
            assertThat(first.isStopped()).isFalse();

            Permit holder = limiter.acquire();
            CompletableFuture<Unit> call = limiter.callAsync(permit ->
                    permit.stoppedEvent().then(told -> Event.timeout(SECOND)).syncAsync());
            holder.close();
            settle();
            call.completeExceptionally(new TimeoutException());
            settle();
            assertThat(limiter.stats().active()).isOne();
            Task.sleep(SECOND);
            assertThat(limiter.stats().dropped()).isOne();
        });
    }

    private String dawdle() throws InterruptedException {
        begun.countDown();
        mayEnd.await();
        return "slow";
    }
}
