package dev.parley.examples.tutorial;

import dev.parley.events.Channel;
import dev.parley.events.Event;
import dev.parley.events.Unit;
import dev.parley.events.task.Manager;
import dev.parley.events.task.Scope;
import io.vavr.collection.List;
import java.time.Duration;

/** Lends keys. A borrower may give up at any moment, and no key is lost. */
public final class Desk {
    private record Request(Channel<String> reply, Event<Unit> gaveUp) {}

    private final Channel<Request> requests = Channel.unbounded("requests");
    private final Channel<String> returns = Channel.unbounded("returns");

    public Event<String> borrowEvent() {
        return Event.withNack(gaveUp -> {
            Channel<String> reply = Channel.rendezvous();
            requests.send(new Request(reply, gaveUp));
            return reply.receiveEvent();
        });
    }

    public void giveBack(String key) {
        returns.trySend(key);
    }

    Event<List<String>> step(List<String> keys) {
        return Event.choose(
                returns.receiveEvent().wrap(keys::append),
                keys.isEmpty() ? Event.never() : requests.receiveEvent().then(request -> lend(keys, request)));
    }

    private static Event<List<String>> lend(List<String> keys, Request request) {
        return Event.choose(
                request.reply().sendEvent(keys.head()).as(keys.tail()),
                request.gaveUp().as(keys));
    }

    public static void main(String[] args) throws InterruptedException {
        Desk desk = new Desk();
        try (Scope scope = Scope.open()) {
            Manager.of("desk", List.of("brass key"), desk::step).start(scope);
            String key = desk.borrowEvent().sync();
            System.out.println("first:  " + key);
            System.out.println("second: " + desk.borrowEvent().sync(Duration.ofMillis(50)));
            desk.giveBack(key);
            System.out.println("third:  " + desk.borrowEvent().sync());
        }
    }
}
