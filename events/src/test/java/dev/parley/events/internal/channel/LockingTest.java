package dev.parley.events.internal.channel;

import static dev.parley.events.fixture.Conditions.eventually;
import static dev.parley.events.fixture.Running.platform;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.events.Channel;
import dev.parley.events.Event;
import dev.parley.events.OfferLock;
import dev.parley.events.fixture.Running;
import dev.parley.events.internal.primitive.Latch;
import dev.parley.events.internal.set.StandingChoice;
import dev.parley.events.sync.EventSet;
import dev.parley.handler.internal.wait.SpinLock;
import java.lang.reflect.Field;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds each lock by hand, to see that whatever it guards waits for it. */
class LockingTest {
    @Test
    void aChannelIsChangedAndReadUnderItsLock() throws Exception {
        ChannelImpl<String> channel = new ChannelImpl<>(null, null);
        CompletableFuture<String> waiting = channel.receiveEvent().syncAsync();
        assertWaitsFor(channel, () -> waiting.cancel(false));
        assertWaitsFor(channel, () -> channel.trySend("a"));
        assertWaitsFor(channel, channel::size);
        CompletableFuture<?> watching = assertWaitsFor(channel, channel.closedEvent()::syncAsync);
        assertWaitsFor(channel, () -> watching.cancel(false));
        assertWaitsFor(channel, channel::isClosed);
        channel.enterSlot("a");
        assertWaitsFor(channel, () -> channel.moveToQueue("a"));
        assertWaitsFor(channel, () -> {
            channel.close();
            return null;
        });
    }

    @Test
    void aLatchWithWaitersIsChangedUnderTheirLock() throws Exception {
        Latch<String> latch = new Latch<>("latch");
        latch.syncAsync();
        Object queue = field(Latch.class, "state", latch);
        SpinLock lock = (SpinLock) field(OfferLock.class, "lock", field(queue.getClass(), "lock", queue));
        CompletableFuture<String> waiting = assertWaitsFor(lock, latch::syncAsync);
        assertWaitsFor(lock, () -> waiting.cancel(false));
        assertWaitsFor(lock, () -> latch.set("a"));
    }

    @Test
    void onlyAClaimThatSpansSetsTakesTheLockForSeveral() throws Exception {
        Channel<String> channel = Channel.rendezvous();
        EventSet<String> alone = setOf(channel.receiveEvent());
        alone.event().syncAsync();
        assertThat(waitsForSeveral(() -> channel.trySend("a"))).isFalse();

        setOf(alone.event()).event().syncAsync();
        assertThat(waitsForSeveral(() -> channel.trySend("b"))).isTrue();

        Channel<String> between = Channel.rendezvous();
        setOf(between.receiveEvent()).event().syncAsync();
        assertThat(waitsForSeveral(
                        () -> setOf(between.sendEvent("c")).event().poll().isDefined()))
                .isTrue();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aCancelThatGetsTheSyncsMonitorOnlyAfterItsEndLooksAgain(boolean valueHasPassed) throws Exception {
        Channel<String> channel = Channel.rendezvous();
        CompletableFuture<String> future = channel.receiveEvent().syncAsync();
        CompletableFuture<String> derived = valueHasPassed
                ? future.thenCompose(value -> new CompletableFuture<>())
                : future.thenApplyAsync(value -> value, function -> {});
        Running<Boolean> cancelling;
        synchronized (field(future.getClass(), "origin", future)) {
            cancelling = platform(() -> derived.cancel(false));
            eventually("it is blocked", () -> isBlockedIn("nextChange", cancelling.thread()));
            channel.send("a");
        }
        assertThat(cancelling.get()).isEqualTo(valueHasPassed);
        assertThat(derived.isDone()).isEqualTo(valueHasPassed);
    }

    private static <T> EventSet<T> setOf(Event<T> member) {
        EventSet<T> set = new EventSet<>();
        set.add(member);
        return set;
    }

    private static boolean waitsForSeveral(Callable<Boolean> meeting) throws Exception {
        Running<Boolean> running;
        boolean waited;
        synchronized (field(StandingChoice.class, "SEVERAL", null)) {
            running = platform(meeting);
            eventually(
                    "it ends or is blocked",
                    () -> running.future().isDone() || isBlockedIn("claimFor", running.thread()));
            waited = !running.future().isDone();
        }
        assertThat(running.get()).as("met").isTrue();
        return waited;
    }

    private static boolean isBlockedIn(String method, Thread thread) {
        if (thread.getState() != Thread.State.BLOCKED) {
            return false;
        }
        StackTraceElement[] stack = thread.getStackTrace();
        return stack.length > 0 && stack[0].getMethodName().equals(method) && thread.getState() == Thread.State.BLOCKED;
    }

    private static <T> T assertWaitsFor(SpinLock lock, Callable<T> operation) throws Exception {
        lock.lock();
        Running<T> running = platform(operation).asleep();
        boolean wentAhead = running.future().isDone();
        lock.unlock();
        assertThat(wentAhead).as("went ahead without the lock").isFalse();
        return running.get();
    }

    private static Object field(Class<?> owner, String name, Object instance) throws ReflectiveOperationException {
        Field field = owner.getDeclaredField(name);
        field.setAccessible(true);
        return field.get(instance);
    }
}
