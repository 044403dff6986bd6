package dev.parley.events.hosts;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.events.Channel;
import dev.parley.events.Event;
import dev.parley.events.Unit;
import dev.parley.events.task.Outcome;
import dev.parley.events.task.Scope;
import dev.parley.events.task.Task;
import dev.parley.handler.CannotSuspendException;
import dev.parley.handler.Environment;
import dev.parley.handler.Suspension;
import dev.parley.handler.host.Coroutine;
import dev.parley.handler.host.FrameHost;
import dev.parley.handler.host.Handler;
import dev.parley.handler.host.Host;
import dev.parley.handler.host.Installed;
import dev.parley.handler.host.TestHost;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class FrameHostTest {
    private final List<String> log = new ArrayList<>();

    @Test
    void tasksRunOnlyDuringTicksAndOncePerFrame() {
        try (FrameHost host = FrameHost.open(0)) {
            int[] steps = {0};
            for (int i = 0; i < 2000; i++) {
                host.spawn("walker", () -> {
                    while (true) {
                        steps[0]++;
                        assertThat(host.nextFrame()).isEqualTo(ofMillis(16));
                    }
                });
            }
            for (int frame = 0; frame < 3; frame++) {
                assertThat(steps[0]).isEqualTo(2000 * frame);
                assertThat(host.tick(ofMillis(16))).isEqualTo(2000);
            }
        }
    }

    @Test
    void aTickIsBoundedWhileTwoTasksPingPong() {
        try (FrameHost host = FrameHost.open(100)) {
            Channel<Integer> ball = Channel.rendezvous();
            host.spawn("ping", () -> {
                while (true) {
                    ball.send(1);
                }
            });
            host.spawn("pong", () -> ball.forEach(value -> {}));
            assertThat(host.tick()).isEqualTo(102);
            assertThat(host.tick()).isBetween(101, 102);
        }
    }

    @Test
    void timeoutsRunOnGameTime() {
        try (FrameHost host = FrameHost.open()) {
            Task<Unit> sleeper = Task.run("sleeper", () -> Task.sleep(ofSeconds(1)));
            host.tick(Duration.ZERO);
            host.tick(ofSeconds(1).minusNanos(1));
            host.tick();
            assertThat(sleeper.doneEvent().poll()).isEmpty();
            host.tick(ofNanos(1));
            assertThat(sleeper.joinEvent().poll()).isNotEmpty();
            assertThat(host.now()).isEqualTo(ofSeconds(1));
            assertThat(host.tasks()).isZero();
        }
    }

    @Test
    void withoutAStepGameTimeFollowsTheClockBeneath() {
        TestHost.run(1, () -> {
            Environment beneath = Suspension.environment();
            Handler outer = Host.delegatedPark();
            try (FrameHost host = FrameHost.open()) {
                CompletableFuture<Unit> later = new CompletableFuture<>();
                beneath.schedule(ofSeconds(3).toNanos(), () -> later.complete(Unit.UNIT));
                outer.park(new FutureWait(later), () -> {});
                host.tick();
                assertThat(host.now()).isEqualTo(ofSeconds(3));
            }
        });
    }

    @Test
    void failuresSurfaceFromTickAndTheHostGoesOn() {
        try (FrameHost host = FrameHost.open()) {
            IllegalStateException first = new IllegalStateException("first");
            IOException second = new IOException("second");
            host.spawn("a", () -> {
                throw first;
            });
            Task.run("b", () -> {
                throw second;
            });
            host.spawn("c", () -> {
                log.add("same tick");
                host.nextFrame();
                log.add("next tick");
            });
            assertThatThrownBy(host::tick).isSameAs(first);
            assertThat(first.getSuppressed()).containsExactly(second);
            assertThat(log).containsExactly("same tick");
            host.tick();
            assertThat(log).containsExactly("same tick", "next tick");
        }
    }

    @Test
    void closingUnwindsEveryTaskYoungestFirstAndLosesNoMessage() {
        Channel<String> mail = Channel.buffered(1);
        Task<Unit> unrun;
        try (FrameHost host = FrameHost.open()) {
            host.spawn("parent", () -> {
                try (Scope scope = Scope.cooperative()) {
                    scope.run("child", () -> logEnd("child", () -> Event.never().sync()));
                    logEnd("parent", scope::join);
                }
            });
            host.spawn("reader", () -> logEnd("reader", () -> log.add(mail.receive())));
            host.tick();
            mail.trySend("letter");
            unrun = Task.run("unrun", () -> log.add("unrun"));
        }
        assertThat(log).containsExactly("letter", "reader", "parent", "child");
        assertThat(unrun.doneEvent().poll()).contains(new Outcome.Cancelled<>());
        assertThat(Suspension.handled()).isFalse();
    }

    private void logEnd(String name, Coroutine.Body body) throws Exception {
        try {
            body.run();
        } finally {
            log.add(name);
        }
    }

    @Test
    void aFailureWhileUnwindingSurfacesFromClose() {
        FrameHost host = FrameHost.open();
        host.spawn("sore", () -> {
            try {
                host.nextFrame();
            } catch (CancellationException closing) {
                throw new IllegalStateException("sore loser");
            }
        });
        host.tick();
        assertThatThrownBy(host::close).hasMessage("sore loser");
        host.close();
        assertThatThrownBy(host::tick).hasMessageContaining("closed");
        assertThatThrownBy(() -> host.spawn("late", () -> {})).hasMessageContaining("closed");
        assertThatThrownBy(host::nextFrame).isInstanceOf(CancellationException.class);
    }

    @Test
    void callRunsOnTheTickingThreadWithinTheTick() {
        Thread loop = Thread.currentThread();
        try (FrameHost host = FrameHost.open()) {
            FrameHost.Spawned task = host.spawn("painter", () -> {
                assertThat(host.call(Thread::currentThread)).isSameAs(loop);
                assertThatThrownBy(() -> host.call(host::nextFrame)).isInstanceOf(CannotSuspendException.class);
                assertThatThrownBy(() -> host.call(host::tick)).hasMessageContaining("a tick is under way");
            });
            host.tick();
            assertThat(task.done()).isTrue();
        }
    }

    @Test
    void otherThreadsSpawnWakeAndCall() throws Exception {
        Channel<Integer> numbers = Channel.rendezvous();
        int[] sum = {0};
        try (FrameHost host = FrameHost.open()) {
            FutureTask<Integer> outsider = new FutureTask<>(() -> {
                assertThatThrownBy(host::tick).hasMessageContaining("the thread that opened it");
                host.spawn("adder", () -> numbers.forEach(n -> sum[0] += n));
                for (int i = 1; i <= 200; i++) {
                    numbers.send(i);
                }
                host.nextFrame();
                host.nextFrame();
                return host.call(() -> sum[0]);
            });
            Thread.ofPlatform().start(outsider);
            while (!outsider.isDone() && !Thread.currentThread().isInterrupted()) {
                host.tick();
                Thread.yield();
            }
            assertThat(outsider.get()).isEqualTo(20_100);
        }
    }

    @Test
    void cancellingStopsATaskQuietly() {
        try (FrameHost host = FrameHost.open()) {
            FrameHost.Spawned waiting = host.spawn(
                    "waiting", () -> logEnd("waiting", () -> Event.never().sync()));
            host.tick();
            host.spawn("unrun", () -> log.add("unrun")).cancel();
            waiting.cancel();
            assertThat(log).isEmpty();
            host.tick();
            assertThat(log).containsExactly("waiting");
            assertThat(host.tasks()).isZero();
        }
    }

    @Test
    void theLoopMayPollButNotWait() {
        try (FrameHost host = FrameHost.open()) {
            assertThatThrownBy(Channel.rendezvous("input")::receive)
                    .isInstanceOf(CannotSuspendException.class)
                    .hasMessageContainingAll("receive(input)", "FrameHost");
            assertThatThrownBy(() -> host.tick(ofMillis(-1))).isInstanceOf(IllegalArgumentException.class);
        }
    }

    @Test
    void aTaskStartedUnderABarrierIsNotBehindIt() {
        try (FrameHost host = FrameHost.open()) {
            try (Installed barrier = Host.forbidParking("rendering")) {
                Task.run("free", () -> log.add("waited " + host.nextFrame()));
            }
            host.tick(ofSeconds(1));
            host.tick(ofSeconds(2));
            assertThat(log).containsExactly("waited PT2S");
        }
    }

    @Test
    void timersOutliveTheHost() throws Exception {
        CompletableFuture<Unit> timer;
        try (FrameHost host = FrameHost.open()) {
            timer = Event.timeout(ofHours(1)).syncAsync();
            host.tick(ofHours(1).minusMillis(1));
            assertThat(timer).isNotDone();
        }
        assertThat(timer.get()).isEqualTo(Unit.UNIT);
    }
}
