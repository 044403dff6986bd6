package dev.parley.events.hosts;

import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.events.Channel;
import dev.parley.events.ThrowingRunnable;
import dev.parley.events.Unit;
import dev.parley.events.task.Scope;
import dev.parley.events.task.Task;
import dev.parley.handler.CannotSuspendException;
import dev.parley.handler.Suspension;
import dev.parley.handler.host.Coroutine;
import dev.parley.handler.host.FrameHost;
import dev.parley.handler.host.Handler;
import dev.parley.handler.host.Host;
import dev.parley.handler.host.Installed;
import dev.parley.handler.host.Waiting;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DriverTest {
    private int activations;

    @Test
    void aThousandBusyChildrenGiveTheFrameATurnEvery64Activations() {
        try (FrameHost host = FrameHost.open()) {
            host.spawn("owner", () -> busyScope(1000, () -> activations++));
            for (int frame = 1; frame <= 50; frame++) {
                host.tick(ofSeconds(1));
                assertThat(activations).isEqualTo(64 * frame);
            }
        }
    }

    @Test
    void nestedScopesShareTheBudgetAndNoneStarves() {
        int[] counts = new int[4];
        try (FrameHost host = FrameHost.open()) {
            host.spawn("owner", () -> {
                try (Scope outer = Scope.cooperative()) {
                    addBusy(outer, 10, () -> counts[0]++);
                    outer.run("nested owner", () -> busyScope(10, () -> counts[1]++));
                    busyScope(10, () -> counts[2]++);
                }
            });
            host.spawn("neighbour", () -> busyScope(10, () -> counts[3]++));
            for (int frame = 0; frame < 40; frame++) {
                int before = Arrays.stream(counts).sum();
                host.tick(ofMillis(16));
                assertThat(Arrays.stream(counts).sum() - before).isBetween(48, 64);
            }
        }
        assertThat(Arrays.stream(counts).min().orElseThrow()).isGreaterThan(100);
    }

    @ParameterizedTest
    @ValueSource(ints = {5, 8, 70})
    void busyScopesOnOneThreadShareTheTurnsEvenlyAtAnyDepth(int depth) {
        int[] counts = new int[depth];
        try (FrameHost host = FrameHost.open()) {
            host.spawn("owner", () -> nestBusy(counts, 0));
            for (int frame = 0; frame < depth; frame++) {
                host.tick(ofMillis(16));
            }
            assertThat(counts).containsOnly(64);
        }
    }

    private static void nestBusy(int[] counts, int level) throws InterruptedException {
        try (Scope scope = Scope.cooperative()) {
            addBusy(scope, 2, () -> counts[level]++);
            if (level + 1 < counts.length) {
                nestBusy(counts, level + 1);
            }
            scope.join();
        }
    }

    @Test
    void anOwnerWhoseInnerScopeEndsEachWaitDoesNotStarveTheOuterOne() throws InterruptedException {
        try (Scope outer = Scope.cooperative();
                Scope inner = Scope.cooperative()) {
            outer.run("outer", () -> activations++);
            for (int i = 0; i < 3; i++) {
                inner.run("inner", () -> {}).join();
            }
            assertThat(activations).isOne();
        }
    }

    @Test
    void anIdleInnerScopeDoesNotPutItsOwnerAheadOfANeighbour() {
        assertNeighbourGetsItsShare(() -> {
            try (Scope outer = Scope.cooperative();
                    Scope idle = Scope.cooperative()) {
                addBusy(outer, 2, () -> {});
                outer.join();
            }
        });
    }

    @Test
    void openingNewScopesDoesNotPutTheirOwnerAheadOfANeighbour() {
        assertNeighbourGetsItsShare(() -> {
            while (true) {
                try (Scope scope = Scope.cooperative()) {
                    for (int i = 0; i < 64; i++) {
                        scope.run("brief", () -> {});
                    }
                    scope.join();
                }
            }
        });
    }

    private void assertNeighbourGetsItsShare(ThrowingRunnable<InterruptedException> rival) {
        try (FrameHost host = FrameHost.open()) {
            host.spawn("rival", rival::run);
            host.spawn("neighbour", () -> busyScope(2, () -> activations++));
            for (int frame = 0; frame < 20; frame++) {
                host.tick(ofMillis(16));
            }
            assertThat(activations).isBetween(64 * 9, 64 * 11);
        }
    }

    @Test
    void scopesNestedDeeperThanTheBudgetStillGetOn() {
        try (FrameHost host = FrameHost.open()) {
            FrameHost.Spawned root = host.spawn("root", () -> nest(80, host));
            for (int frame = 0; frame < 500 && !root.done(); frame++) {
                host.tick(ofMillis(16));
            }
            assertThat(root.done()).isTrue();
        }
    }

    private static void nest(int depth, FrameHost host) throws InterruptedException {
        if (depth == 0) {
            host.nextFrame();
            host.nextFrame();
            return;
        }
        try (Scope scope = Scope.cooperative()) {
            scope.run("level " + depth, () -> nest(depth - 1, host));
            scope.join();
        }
    }

    @Test
    void theBudgetIsUnboundedWithNoHostBeneath() {
        try (Installed driver = Host.installDriver((waiting, cleanup) -> cleanup.run())) {
            for (int i = 0; i < 100; i++) {
                Host.consumeTurn();
            }
            assertThat(Host.turnAvailable()).isTrue();
            assertThat(Host.deferTurn().ready()).isTrue();
        }
    }

    @Test
    void aDeferredDriverIsWokenByTheNextPoll() {
        try (FrameHost host = FrameHost.open();
                Installed driver = Host.installDriver((waiting, cleanup) -> cleanup.run())) {
            Suspension.poll();
            while (Host.turnAvailable()) {
                Host.consumeTurn();
                activations++;
            }
            Waiting turn = Host.deferTurn();
            assertThat(activations).isEqualTo(64);
            assertThat(turn.ready()).isFalse();
            Suspension.poll();
            assertThat(turn.ready()).isTrue();
            assertThat(Host.turnAvailable()).isTrue();
        }
    }

    @Test
    void aHostThatNeverPollsDoesNotHangAScope() throws InterruptedException {
        try (Installed host = Host.install(new Blocking());
                Scope scope = Scope.cooperative()) {
            for (int i = 0; i < 300; i++) {
                scope.run("child", () -> activations++);
            }
            scope.join();
        }
        assertThat(activations).isEqualTo(300);
    }

    @Test
    void aBarrierRaisedLaterIsHonouredInsideAScope() throws InterruptedException {
        Blocking host = new Blocking();
        Channel<Integer> numbers = Channel.buffered(1, "numbers");
        try (Installed installed = Host.install(host);
                Scope outer = Scope.cooperative();
                Scope scope = Scope.cooperative()) {
            Task<Integer> child = scope.spawn("child", () -> {
                Task.sleep(ofMillis(1));
                host.barrier = true;
                assertThatThrownBy(numbers::receive)
                        .isInstanceOf(CannotSuspendException.class)
                        .hasMessageContaining("receive(numbers)");
                numbers.send(5);
                return numbers.receive();
            });
            assertThatThrownBy(Channel.rendezvous("parked before")::receive)
                    .isInstanceOf(CannotSuspendException.class)
                    .hasMessageContaining("receive(parked before)");
            assertThat(child.join()).isEqualTo(5);
            host.barrier = false;
            Task.sleep(ofMillis(1));
        }
    }

    @Test
    void aDerivedWaitIsReadyForEitherReasonAndWakesOnce() {
        for (boolean baseFirst : new boolean[] {true, false}) {
            CompletableFuture<Unit> base = new CompletableFuture<>();
            CompletableFuture<Unit> work = new CompletableFuture<>();
            Waiting derived = Host.derive(new FutureWait(base), work::isDone, work::thenRun);
            AtomicInteger wakes = new AtomicInteger();
            derived.onResume(wakes::incrementAndGet);
            assertThat(derived.ready()).isFalse();
            (baseFirst ? base : work).complete(Unit.UNIT);
            assertThat(derived.ready()).isTrue();
            assertThat(wakes).hasValue(1);
            (baseFirst ? work : base).complete(Unit.UNIT);
            assertThat(wakes).hasValue(1);
            assertThat(derived.operation()).isEqualTo("the test's wait");
        }
    }

    @Test
    void workThatCameBeforeTheArmingStillWakes() {
        AtomicInteger wakes = new AtomicInteger();
        Host.derive(new FutureWait(new CompletableFuture<>()), () -> true, wake -> {})
                .onResume(wakes::incrementAndGet);
        assertThat(wakes).hasValue(1);
    }

    @Test
    void busyChildrenWithNoHostStarveNeitherSourcesNorAnOuterScope() throws InterruptedException {
        try (Scope outer = Scope.cooperative();
                Scope inner = Scope.cooperative()) {
            addBusy(inner, 2, () -> {});
            Task<String> polled = outer.spawn(
                    "polled",
                    () -> Suspension.suspend("poll", (resume, context) -> {
                        AtomicBoolean done = new AtomicBoolean();
                        context.source("once", 0, () -> !done.getAndSet(true) && resume.resume("heard") ? 1 : 0);
                        return () -> true;
                    }));
            assertThat(polled.join()).isEqualTo("heard");
        }
    }

    @Test
    void aCoroutinePassesControlOnAsItReturnsButNotAsItThrows() {
        Coroutine heir = Host.create(() -> activations++);
        Coroutine failing = Host.create(() -> {
            Coroutine.transferOnReturn(heir);
            throw new IllegalStateException("boom");
        });
        assertThatThrownBy(failing::resume).hasMessage("boom");
        assertThatThrownBy(() -> heir.yieldTo(null)).hasMessageContaining("from outside it");
        assertThat(activations).isZero();
        Host.create(() -> Coroutine.transferOnReturn(heir)).resume();
        assertThat(activations).isOne();
        assertThat(heir.done()).isTrue();
    }

    @Test
    void forbiddenParkingRefusesAWaitAndPointsToSyncAsync() throws InterruptedException {
        Channel<Integer> numbers = Channel.buffered(1, "numbers");
        try (Installed barrier = Host.forbidParking("this is an event loop")) {
            numbers.send(1);
            assertThatThrownBy(() -> numbers.send(2))
                    .isInstanceOf(CannotSuspendException.class)
                    .hasMessageContainingAll("send(numbers)", "this is an event loop", "syncAsync");
            assertThat(numbers.receive()).isEqualTo(1);
            assertThat(numbers.tryReceive()).isEmpty();
        }
    }

    private static void busyScope(int children, Runnable onActivation) throws InterruptedException {
        try (Scope scope = Scope.cooperative()) {
            addBusy(scope, children, onActivation);
            scope.join();
        }
    }

    /** Adds children in a ring, each of which wakes the one that has waited longest and then parks. */
    private static void addBusy(Scope scope, int children, Runnable onActivation) {
        Channel<Unit> ring = Channel.rendezvous();
        for (int i = 0; i < children; i++) {
            scope.run("busy", () -> {
                while (true) {
                    onActivation.run();
                    ring.trySend(Unit.UNIT);
                    ring.receive();
                }
            });
        }
    }

    /** A host with no more than it must have: it never polls. */
    private static final class Blocking implements Handler {
        private boolean barrier;

        @Override
        public void park(Waiting waiting, Runnable cleanup) throws InterruptedException {
            Semaphore woken = new Semaphore(0);
            waiting.onResume(woken::release);
            woken.acquire();
        }

        @Override
        public boolean canPark() {
            return !barrier;
        }
    }
}
