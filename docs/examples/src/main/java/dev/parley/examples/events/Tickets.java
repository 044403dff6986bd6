package dev.parley.examples.events;

import dev.parley.events.Channel;
import dev.parley.events.ChannelClosedException;
import dev.parley.events.Event;
import dev.parley.events.task.Manager;
import dev.parley.events.task.Reply;
import dev.parley.events.task.Scope;

/** Request and reply: a number is used up only if a client got it. */
public final class Tickets {
    private Tickets() {}

    public static void main(String[] args) throws InterruptedException {
        Channel<Reply<Integer>> requests = Channel.rendezvous("requests");
        try (Scope scope = Scope.open()) {
            Manager<Integer> office = Manager.of(
                            "office",
                            1,
                            next -> requests.receiveEvent().wrap(reply -> reply.send(next) ? next + 1 : next))
                    .until(next -> next > 2)
                    .owning(requests)
                    .start(scope);
            int first = office.call(requests, reply -> reply);
            System.out.println("ticket " + first);

            Event<Integer> ticket = office.ask(requests, reply -> reply);
            Event<String> answer =
                    ticket.wrap(n -> "ticket " + n).recover(ChannelClosedException.class, e -> "sold out");
            System.out.println(answer.sync());
            System.out.println(answer.sync());
        }
    }
}
