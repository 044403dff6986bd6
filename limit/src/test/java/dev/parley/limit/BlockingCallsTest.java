package dev.parley.limit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.events.Channel;
import dev.parley.events.Event;
import dev.parley.events.ThrowingRunnable;
import dev.parley.events.sync.Broadcast;
import dev.parley.events.sync.EventSemaphore;
import dev.parley.events.sync.IVar;
import dev.parley.events.sync.MVar;
import dev.parley.events.task.Manager;
import dev.parley.events.task.Scope;
import dev.parley.events.task.Task;
import dev.parley.handler.host.Host;
import dev.parley.handler.host.Installed;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.Test;

/** The plain blocking calls of the toolkit and the limiter reach the handler exactly when they have to wait. */
class BlockingCallsTest {
    private final Map<String, ThrowingRunnable<?>> calls = new HashMap<>();
    private final List<String> parks = new ArrayList<>();

    @Test
    void eachCallThatHasToWaitParksThroughTheHandler() {
        try (Scope scope = Scope.open();
                Limiter full = Limiter.of(0)) {
            Channel<Integer> idle = Channel.rendezvous();
            Broadcast<Integer> backedUp = new Broadcast<>(1);
            backedUp.subscribe();
            backedUp.trySend(0);
            calls.put("send", () -> idle.send(1));
            calls.put("receive", idle::receive);
            calls.put("receiveBatch", () -> idle.receiveBatch(2));
            calls.put("forEach", () -> idle.forEach(value -> {}));
            calls.put("select", () -> Event.select(idle.receiveEvent(), Event.never()));
            calls.put("timed sync", () -> idle.receiveEvent().sync(Duration.ofHours(1)));
            calls.put("uninterruptible sync", idle.receiveEvent()::syncUninterruptibly);
            calls.put("sleep", () -> Task.sleep(Duration.ofHours(1)));
            calls.put("task's join", scope.spawn("endless", Event.never()::sync)::join);
            calls.put("scope's join", scope::join);
            calls.put("manager's run", Manager.of("m", 0, state -> idle.receiveEvent())::run);
            calls.put("IVar read", new IVar<>()::read);
            calls.put("MVar take", MVar.empty()::take);
            calls.put("MVar read", MVar.empty()::read);
            calls.put("MVar put", () -> MVar.of(0).put(1));
            calls.put("semaphore", new EventSemaphore(0)::acquire);
            calls.put("broadcast send", () -> backedUp.send(1));
            calls.put("broadcast receive", new Broadcast<>(1).subscribe()::receive);
            addCallsOf(full);
            calls.forEach((name, call) -> {
                try (Installed installed = cancelling(name)) {
                    assertThatThrownBy(call::run, name).isInstanceOf(CancellationException.class);
                }
            });
        }
        assertThat(parks).containsExactlyInAnyOrderElementsOf(calls.keySet());
    }

    @Test
    void noCallThatIsReadyReachesIt() throws Exception {
        try (Scope empty = Scope.open();
                Limiter free = Limiter.of(1)) {
            Channel<Integer> stocked = Channel.unbounded();
            List.of(1, 2, 3).forEach(stocked::trySend);
            Task<Integer> done = Task.spawn("done", () -> 1);
            done.join();
            calls.put("send", () -> stocked.send(1));
            calls.put("receive", stocked::receive);
            calls.put("receiveBatch", () -> stocked.receiveBatch(2));
            calls.put("sleep", () -> Task.sleep(Duration.ZERO));
            calls.put("task's join", done::join);
            calls.put("scope's join", empty::join);
            calls.put("MVar take", MVar.of(0)::take);
            calls.put("semaphore", new EventSemaphore(1)::acquire);
            calls.put("broadcast send", () -> new Broadcast<>(1).send(1));
            addCallsOf(free);
            for (Map.Entry<String, ThrowingRunnable<?>> call : calls.entrySet()) {
                try (Installed installed = cancelling(call.getKey())) {
                    call.getValue().run();
                }
            }
        }
        assertThat(parks).isEmpty();
    }

    private void addCallsOf(Limiter limiter) {
        calls.put("acquire", () -> limiter.acquire().close());
        calls.put("call", () -> limiter.call(() -> "in"));
        calls.put("dispatch", () -> limiter.limit(request -> request).dispatch("in"));
    }

    private Installed cancelling(String name) {
        return Host.install((waiting, cleanup) -> {
            parks.add(name);
            cleanup.run();
        });
    }
}
