package dev.parley.examples.tutorial;

import dev.parley.events.Channel;
import dev.parley.events.Event;
import dev.parley.events.task.Manager;
import dev.parley.events.task.Scope;
import java.time.Duration;

/** A manager whose state decides what it offers. */
public final class Account {
    private Account() {}

    public static void main(String[] args) throws InterruptedException {
        Channel<Integer> deposits = Channel.rendezvous();
        Channel<Integer> payouts = Channel.rendezvous();

        try (Scope scope = Scope.open()) {
            Manager.of("account", 0, total -> step(total, deposits, payouts)).start(scope);
            deposits.send(5);
            deposits.send(7);
            System.out.println(payouts.receive());
            System.out.println(payouts.receiveEvent().sync(Duration.ofMillis(50)));
        }
    }

    static Event<Integer> step(int total, Channel<Integer> deposits, Channel<Integer> payouts) {
        return Event.choose(
                deposits.receiveEvent().wrap(amount -> total + amount),
                total > 0 ? payouts.sendEvent(total).as(0) : Event.never());
    }
}
