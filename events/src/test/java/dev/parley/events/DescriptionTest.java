package dev.parley.events;

import static dev.parley.events.Event.always;
import static dev.parley.events.Event.choose;
import static dev.parley.events.Event.guard;
import static dev.parley.events.Event.never;
import static dev.parley.events.Event.prioritize;
import static dev.parley.events.Event.timeout;
import static dev.parley.events.Event.withNack;
import static dev.parley.events.Unit.UNIT;
import static dev.parley.events.fixture.Running.platform;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.events.fixture.Running;
import dev.parley.events.sync.EventSet;
import dev.parley.events.task.Manager;
import dev.parley.events.task.Task;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class DescriptionTest {
    private final Channel<Integer> orders = Channel.buffered(1, "orders");

    @Test
    void channelsAndEventsSayWhatTheyAre() {
        assertThat(List.of(
                        orders,
                        Channel.rendezvous(),
                        Channel.buffered(0),
                        Channel.buffered(1),
                        Channel.dropNewest(1, v -> {}, "log")))
                .map(Object::toString)
                .containsExactly("orders", "rendezvous channel", "rendezvous channel", "buffered channel", "log");
        assertThat(choose(
                        orders.receiveEvent().as(UNIT),
                        prioritize(orders.sendEvent(1), timeout(ofSeconds(2))).onAbort(() -> {})))
                .hasToString("choose(receive(orders), prioritize(send(orders), timeout(PT2S)))");
        assertThat(choose(
                        never(),
                        always(1),
                        guard(Event::never),
                        withNack(nack -> nack),
                        Event.death(new Thread("worker")),
                        new EventSet<>().event()))
                .hasToString("choose(never, always, guard(...), withNack(...), death(worker), event set of 0)");
        try (Manager<Integer> manager = Manager.of("account", 0, n -> never()).inline()) {
            assertThat(manager).hasToString("manager 'account'");
            assertThat(manager.ask(orders, reply -> 1))
                    .hasToString("prioritize(ask(orders), end of manager 'account')");
        }
        Task<Integer> task = Task.spawn("worker", () -> 1);
        assertThat(task).hasToString("task 'worker'");
        assertThat(task.joinEvent()).hasToString("end of task 'worker'");
    }

    @Test
    void aDescriptionIsBounded() {
        assertThat(choose(Collections.nCopies(8, never()))).hasToString("choose(" + "never, ".repeat(7) + "never)");
        assertThat(choose(Collections.nCopies(100, never())))
                .hasToString("choose(" + "never, ".repeat(8) + "... 92 more)");
        assertThat(choose(choose(choose(choose(never(), never())))))
                .hasToString("choose(choose(choose(choose(... 2 more))))");
    }

    @Test
    void aThreadDumpShowsTheNamedChannelForAsLongAsTheWaitLasts() throws Exception {
        Map<String, Callable<Integer>> waits = Map.of(
                "receive(orders)", orders::receive,
                "choose(receive(orders), never)", choose(orders.receiveEvent(), Event.<Integer>never())::sync);
        for (Map.Entry<String, Callable<Integer>> wait : waits.entrySet()) {
            Running<Integer> clerk = Running.on(Thread.ofPlatform().name("clerk"), wait.getValue())
                    .asleep();
            ThreadInfo dump = ManagementFactory.getThreadMXBean()
                    .getThreadInfo(clerk.thread().threadId());
            assertThat(dump.toString()).contains("clerk [" + wait.getKey() + "]");
            orders.send(1);
            assertThat(clerk.get()).isEqualTo(1);
            assertThat(clerk.thread().getName()).isEqualTo("clerk");
        }
    }

    @Test
    void anUnnamedChannelLeavesTheThreadsNameAlone() throws Exception {
        Channel<Integer> channel = Channel.rendezvous();
        for (Callable<Integer> wait : List.<Callable<Integer>>of(channel::receive, channel.receiveEvent()::sync)) {
            Running<Integer> clerk =
                    Running.on(Thread.ofVirtual().name("clerk"), wait).asleep();
            assertThat(clerk.thread().getName()).isEqualTo("clerk");
            channel.send(1);
        }
    }

    @Test
    void aThreadThatWaitsOnUnnamedChannelsKeepsItsName() throws Exception {
        Channel<Object> channel = Channel.rendezvous();
        CompletableFuture<String> name = new CompletableFuture<>();
        Running<Object> waiter = platform(() -> {
                    name.complete(Thread.currentThread().getName());
                    return choose(channel.receiveEvent(), never()).sync();
                })
                .asleep();
        assertThat(waiter.thread().getName()).isEqualTo(name.get());
        channel.send(1);
        assertThat(waiter.get()).isEqualTo(1);
    }
}
