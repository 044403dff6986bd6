package dev.parley.events.contract;

import static dev.parley.events.Event.choose;
import static dev.parley.events.Event.guard;
import static dev.parley.events.Event.never;
import static dev.parley.events.Event.prioritize;
import static dev.parley.events.Event.timeout;
import static dev.parley.events.Event.withNack;
import static dev.parley.events.Unit.UNIT;
import static dev.parley.events.contract.Subject.lasting;
import static dev.parley.events.contract.Subject.once;

import dev.parley.events.Channel;
import dev.parley.events.Deadline;
import dev.parley.events.Event;
import dev.parley.events.Ticker;
import dev.parley.events.Unit;
import dev.parley.events.sync.EventSet;
import dev.parley.events.task.Manager;
import dev.parley.events.task.Outcome;
import dev.parley.events.task.Reply;
import dev.parley.events.task.Scope;
import dev.parley.events.task.Task;
import io.vavr.control.Option;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Every kind of event. A new kind gets a row here, and with it the whole contract under every host. */
final class Kinds {
    /** Events that something makes ready. */
    static final Map<String, Callable<Subject>> TRIGGERED = new LinkedHashMap<>();

    /** Events that are ready after a given time. */
    static final Map<String, Function<Duration, Event<?>>> CLOCKED = new LinkedHashMap<>();

    static {
        CLOCKED.put("timeout", Event::timeout);
        CLOCKED.put("deadline", delay -> Deadline.after(delay).event());
        CLOCKED.put("ticker", delay -> Ticker.every(delay).event());
        CLOCKED.put("timeout in a set", delay -> setOf(timeout(delay)));

        TRIGGERED.put("rendezvous receive", () -> receive(Channel.rendezvous()));
        TRIGGERED.put("buffered receive", () -> receive(Channel.buffered(1)));
        TRIGGERED.put("unbounded receive", () -> receive(Channel.unbounded()));
        TRIGGERED.put("dropping receive", () -> receive(Channel.dropOldest(1, dropped -> {})));
        TRIGGERED.put("rendezvous send", () -> send(Channel.rendezvous()));
        TRIGGERED.put("buffered send", () -> send(Channel.buffered(1)));
        TRIGGERED.put("batch receive", Kinds::batch);
        TRIGGERED.put("close", Kinds::close);
        TRIGGERED.put("future", Kinds::future);
        TRIGGERED.put("death", Kinds::death);
        TRIGGERED.put("nack", Kinds::nack);
        TRIGGERED.put("join", Kinds::join);
        TRIGGERED.put("scope's join", Kinds::scopeJoin);
        TRIGGERED.put("manager's end", Kinds::managerEnd);
        TRIGGERED.put("ask", Kinds::ask);

        ToolkitKinds.addTo(TRIGGERED);

        TRIGGERED.put("guard", () -> around(event -> guard(() -> event)));
        TRIGGERED.put("withNack", () -> around(event -> withNack(nack -> event)));
        TRIGGERED.put("onAbort", () -> around(event -> event.onAbort(() -> {})));
        TRIGGERED.put("then", () -> around(event -> event.then(Event::always)));
        TRIGGERED.put("nested choices", () -> around(event -> choose(never(), prioritize(never(), event, event))));
        TRIGGERED.put("receive in a set", () -> around(Kinds::setOf));
        TRIGGERED.put("send in a set", () -> send(Channel.rendezvous()).inside(Kinds::setOf));
        TRIGGERED.put("set in a set", () -> around(event -> setOf(setOf(event))));
    }

    private Kinds() {}

    private static Subject around(Function<Event<?>, Event<?>> combinator) {
        return receive(Channel.rendezvous()).inside(combinator);
    }

    private static Event<?> setOf(Event<?> member) {
        EventSet<Object> set = new EventSet<>();
        set.add(member);
        return set.event();
    }

    private static Subject receive(Channel<String> channel) {
        return once(channel.receiveEvent(), "v", channel.sendEvent("v")::syncAsync);
    }

    private static Subject send(Channel<String> channel) {
        channel.trySend("filler");
        return once(channel.sendEvent("v"), UNIT, channel.receiveEvent()::syncAsync);
    }

    private static Subject batch() {
        Channel<String> channel = Channel.buffered(4);
        return once(channel.receiveBatchEvent(3), List.of("v"), () -> channel.send("v"));
    }

    private static Subject close() {
        Channel<String> channel = Channel.rendezvous();
        return lasting(channel.receiveOrClosedEvent(), Option.none(), channel::close);
    }

    private static Subject future() {
        CompletableFuture<String> future = new CompletableFuture<>();
        return lasting(Event.from(future), "v", () -> future.complete("v"));
    }

    private static Subject death() {
        Thread thread = Thread.ofVirtual().unstarted(() -> {});
        return lasting(Event.death(thread), UNIT, () -> {
            thread.start();
            thread.join();
        });
    }

    private static Subject nack() {
        List<Event<Unit>> nacks = new ArrayList<>();
        CompletableFuture<Object> loser = withNack(nack -> {
                    nacks.add(nack);
                    return never();
                })
                .syncAsync();
        return lasting(nacks.getFirst(), UNIT, () -> loser.cancel(false));
    }

    private static Subject join() {
        Channel<String> gate = Channel.buffered(1);
        Task<String> task = Task.spawn("subject", gate::receive);
        return lasting(task.joinEvent(), "v", () -> {
                    gate.send("v");
                    task.join();
                })
                .closing(() -> {
                    task.cancel();
                    task.doneEvent().syncUninterruptibly();
                });
    }

    private static Subject scopeJoin() {
        Channel<String> gate = Channel.buffered(1);
        Scope scope = Scope.open();
        scope.spawn("subject", gate::receive);
        return lasting(scope.joinEvent(), UNIT, () -> {
                    gate.send("v");
                    scope.join();
                })
                .closing(scope::close);
    }

    private static Subject managerEnd() {
        Manager<Integer> manager = Manager.of("subject", 0, state -> never()).inline();
        return lasting(manager.doneEvent(), new Outcome.Cancelled<>(), manager::close);
    }

    /** The manager keeps its one item until a client has it. */
    private static Subject ask() {
        Channel<Reply<String>> requests = Channel.rendezvous();
        Channel<Boolean> stock = Channel.rendezvous();
        Manager<Boolean> manager = Manager.of(
                        "subject",
                        false,
                        has -> has ? requests.receiveEvent().wrap(reply -> !reply.send("v")) : stock.receiveEvent())
                .inline();
        return once(manager.ask(requests, (Reply<String> reply) -> reply), "v", () -> stock.send(true))
                .closing(manager::close);
    }
}
