package dev.parley.examples.events;

import dev.parley.events.Channel;

/** What a thread dump shows of a thread that waits on a named channel. */
public final class Stuck {
    private Stuck() {}

    public static void main(String[] args) throws InterruptedException {
        Channel<String> orders = Channel.rendezvous("orders");
        Thread cook = Thread.ofVirtual().name("cook").start(orders.receiveEvent()::syncUninterruptibly);
        while (cook.getName().equals("cook")) {
            Thread.sleep(1);
        }
        System.out.println(cook.getName());
        orders.send("soup");
        cook.join();
    }
}
