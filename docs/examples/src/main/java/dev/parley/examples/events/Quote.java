package dev.parley.examples.events;

import dev.parley.events.Event;
import dev.parley.events.task.Scope;

/** A failure in a scope cancels the other tasks and reaches the owner. */
public final class Quote {
    private Quote() {}

    public static void main(String[] args) throws InterruptedException {
        try (Scope scope = Scope.open()) {
            scope.spawn("stock", () -> Event.never().sync());
            scope.spawn("price", () -> Integer.parseInt("free"));
            scope.join();
        } catch (NumberFormatException failure) {
            System.out.println("price failed, and stock was cancelled");
        }
    }
}
