package dev.parley.handler.host;

import static dev.parley.handler.fixture.Threads.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.handler.Cancel;
import dev.parley.handler.Environment;
import dev.parley.handler.Source;
import dev.parley.handler.Suspension;
import dev.parley.handler.internal.system.SharedSelector;
import java.nio.channels.Pipe;
import java.nio.channels.SelectionKey;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The corners of the services that a host gives to libraries. */
class HostedEnvironmentTest {
    @Test
    void aFrameHostRunsActionsInItsTicksAndPassesAllOnOnceClosed() throws Exception {
        List<String> ran = new ArrayList<>();
        Environment environment;
        try (FrameHost host = FrameHost.open()) {
            environment = Suspension.environment();
            environment.execute(() -> ran.add(Thread.currentThread().getName()));
            host.tick(Duration.ofDays(1));
            assertThat(ran).containsExactly(Thread.currentThread().getName());
            assertThat(IntStream.generate(() -> environment.nextInt(2)).limit(200))
                    .containsOnly(0, 1);
        }
        CountDownLatch passedOn = new CountDownLatch(2);
        environment.execute(passedOn::countDown);
        environment.start("late", passedOn::countDown);
        passedOn.await();
        assertThat(Duration.ofNanos(environment.nanoTime()))
                .isBetween(Duration.ofDays(1), Duration.ofDays(1).plusMinutes(1));
    }

    @Test
    void aWatchOnATaskCanBeCancelledUntilItEnds() {
        try (FrameHost host = FrameHost.open()) {
            List<String> fired = new ArrayList<>();
            List<Thread> thread = new ArrayList<>();
            host.spawn("short", () -> {
                thread.add(Thread.currentThread());
                host.nextFrame();
            });
            host.tick();
            assertThat(host.tasks()).isOne();
            Cancel dropped = Suspension.environment().watch(thread.getFirst(), () -> fired.add("dropped"));
            Cancel kept = Suspension.environment().watch(thread.getFirst(), () -> fired.add("kept"));
            assertThat(List.of(dropped.tryCancel(), dropped.tryCancel())).containsExactly(true, false);
            host.tick();
            assertThat(fired).containsExactly("kept");
            assertThat(kept.tryCancel()).isFalse();
        }
    }

    @Test
    void aWatchOnAnOutsiderCanBeCancelledOnce() {
        Thread outsider = Thread.currentThread();
        TestHost.run(1, () -> {
            Cancel watch = Suspension.environment().watch(outsider, () -> {});
            assertThat(List.of(watch.tryCancel(), watch.tryCancel())).containsExactly(true, false);
        });
    }

    @Test
    void aWatchOnAChannelCanBeCancelledOnce() throws Exception {
        Pipe pipe = Pipe.open();
        try (Pipe.SourceChannel source = pipe.source();
                Pipe.SinkChannel sink = pipe.sink()) {
            source.configureBlocking(false);
            Cancel watch = SharedSelector.watch(source, SelectionKey.OP_READ, new CountDownLatch(1)::countDown);
            assertThat(List.of(watch.tryCancel(), watch.tryCancel())).containsExactly(true, false);
        }
    }

    @Test
    void aTickThrowsWhatASourceThrewAndAnInterruptThatNobodyAskedFor() {
        RuntimeException failure = new IllegalStateException("planted");
        InterruptedException stray = new InterruptedException();
        try (FrameHost host = FrameHost.open()) {
            try (Source broken = Suspension.source("broken", 0, () -> {
                throw failure;
            })) {
                assertThatThrownBy(host::tick).isSameAs(failure);
            }
            host.spawn("stray", () -> {
                throw stray;
            });
            assertThatThrownBy(host::tick).hasCause(stray);
        }
    }

    @Test
    void onlyItsLoopMayCloseAFrameHost() {
        try (FrameHost host = FrameHost.open()) {
            CompletableFuture<Void> closing = CompletableFuture.runAsync(host::close, Thread::startVirtualThread);
            until(closing::isDone);
            assertThat(closing.exceptionNow()).hasMessageStartingWith("Cannot close the FrameHost: it belongs to");
        }
    }

    @Test
    void aClosedFrameHostSpawnsNothing() {
        FrameHost host = FrameHost.open();
        host.close();
        assertThatThrownBy(() -> host.spawn("late", () -> {})).hasMessageContaining("is closed");
    }
}
