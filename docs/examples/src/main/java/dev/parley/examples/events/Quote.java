package dev.parley.examples.events;

import dev.parley.events.Event;
import dev.parley.events.task.Scope;
import dev.parley.events.task.Task;

/** A failure in a scope cancels the other tasks and reaches the owner. */
public final class Quote {
    private Quote() {}

    public static void main(String[] args) throws InterruptedException {
        try (Scope scope = Scope.open()) {
            Task<Object> stock = scope.spawn("stock", () -> Event.never().sync());
            Task<Integer> price = scope.spawn("price", () -> Integer.parseInt("free"));
            System.out.println(stock.join() + " at " + price.join());
        } catch (NumberFormatException failure) {
            System.out.println("price failed, and stock was cancelled");
        }
    }
}
