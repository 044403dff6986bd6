package dev.parley.events;

import static dev.parley.events.Unit.UNIT;
import static dev.parley.events.fixture.Throwing.raise;
import static dev.parley.events.fixture.Uncaught.reported;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;

import dev.parley.events.fixture.Uncaught;
import dev.parley.events.flow.Flows;
import dev.parley.events.sync.EventSet;
import dev.parley.events.task.Manager;
import dev.parley.events.task.Scope;
import dev.parley.events.task.Task;
import dev.parley.handler.ContextHook;
import dev.parley.handler.host.FrameHost;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(Uncaught.class)
class ContextHookTest {
    private final ThreadLocal<String> user = ThreadLocal.withInitial(() -> "nobody");
    private final Channel<Unit> channel = Channel.rendezvous();
    private final CompletableFuture<String> seen = new CompletableFuture<>();
    private final ContextHook hook = ContextHook.install(task -> {
        String captured = user.get();
        return () -> {
            String own = user.get();
            user.set(captured);
            try {
                task.run();
            } finally {
                user.set(own);
            }
        };
    });

    @AfterEach
    void uninstall() {
        hook.close();
    }

    private boolean look() {
        return seen.complete(user.get());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "task",
                "wrap",
                "later wrap",
                "wrap on an executor",
                "dependent",
                "inline manager",
                "manager's onStop",
                "subscriber"
            })
    void workRunsInItsOwnCallersContextAndItsLenderGetsItsOwnBack(String kind) throws Exception {
        Event<Unit> receive = channel.receiveEvent();
        user.set("alice");
        switch (kind) {
            case "task" -> Task.spawn("task", receive.wrap(unit -> look())::sync);
            case "wrap" -> receive.wrap(unit -> look()).syncAsync();
            case "later wrap" ->
                receive.then(unit -> Event.timeout(ofMillis(1)))
                        .wrap(unit -> look())
                        .syncAsync();
            case "wrap on an executor" -> receive.wrap(unit -> look()).syncAsync(Thread::startVirtualThread);
            case "dependent" -> receive.syncAsync().thenRun(this::look);
            case "inline manager" ->
                Manager.of("m", false, done -> receive.wrap(unit -> look()))
                        .until(done -> done)
                        .inline();
            case "manager's onStop" ->
                Manager.of("m", false, done -> receive.as(true))
                        .until(done -> done)
                        .onStop(done -> look())
                        .start();
            default -> Flows.publisher(channel).subscribe(new Looking());
        }
        user.set("bob");
        channel.send(UNIT);
        channel.close();

        assertThat(seen.get()).isEqualTo("alice");
        assertThat(user.get()).isEqualTo("bob");
    }

    @Test
    void aMembersGuardsRunInItsAddersContext() throws Exception {
        EventSet<Boolean> set = new EventSet<>();
        user.set("alice");
        set.add(Event.guard(() -> Event.always(look())));
        user.set("bob");
        set.event().sync();
        assertThat(seen).isCompletedWithValue("alice");
    }

    @Test
    void aFrameHostsTasksAndCallsRunInTheirCallersContext() {
        try (FrameHost host = FrameHost.open()) {
            user.set("alice");
            host.spawn("task", () -> host.call(this::look));
            user.set("the loop");
            host.tick();
        }
        assertThat(seen).isCompletedWithValue("alice");
    }

    @Test
    void aClosedHookCapturesNothing() throws Exception {
        hook.close();
        user.set("alice");
        assertThat(Task.spawn("task", user::get).join()).isEqualTo("nobody");
    }

    @Test
    void aBrokenHookIsReportedAndCostsNoWork() throws Exception {
        RuntimeException broken = new IllegalStateException("broken");
        try (ContextHook second = ContextHook.install(task -> () -> raise(broken))) {
            assertThat(Task.spawn("task", () -> 7).join()).isEqualTo(7);
        }
        assertThat(reported()).hasSize(2).startsWith(broken).last().asString().contains("did not run the task");
    }

    @Test
    void aHookThatCannotCaptureRefusesTheWorkBeforeItBegins() throws Exception {
        try (Scope scope = Scope.open();
                ContextHook second = ContextHook.install(task -> null)) {
            assertThatNullPointerException()
                    .isThrownBy(() -> scope.spawn("task", this::look))
                    .withMessageContaining("context hook");
            assertThatNullPointerException().isThrownBy(channel.receiveEvent()::syncAsync);
            scope.join();
        }
        assertThat(channel.trySend(UNIT)).isFalse();
        assertThat(seen).isNotDone();
    }

    private final class Looking implements Flow.Subscriber<Unit> {
        @Override
        public void onSubscribe(Flow.Subscription subscription) {
            subscription.request(1);
        }

        @Override
        public void onNext(Unit unit) {
            look();
        }

        @Override
        public void onError(Throwable failure) {
            seen.completeExceptionally(failure);
        }

        @Override
        public void onComplete() {}
    }
}
