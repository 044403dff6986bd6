package dev.parley.examples.tutorial;

import dev.parley.events.Receiver;
import dev.parley.events.task.Scope;

/** One channel between two threads. */
public final class Squares {
    private Squares() {}

    public static void main(String[] args) throws InterruptedException {
        try (Scope scope = Scope.open()) {
            Receiver<Integer> squares = scope.produce("squares", 0, out -> {
                for (int i = 1; i <= 3; i++) {
                    out.send(i * i);
                }
            });
            squares.forEach(System.out::println);
        }
    }
}
