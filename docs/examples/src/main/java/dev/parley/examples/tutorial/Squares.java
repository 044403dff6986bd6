package dev.parley.examples.tutorial;

import dev.parley.events.Channel;
import dev.parley.events.task.Task;

/** One channel between two threads. */
public final class Squares {
    private Squares() {}

    public static void main(String[] args) throws InterruptedException {
        Channel<Integer> squares = Channel.rendezvous();
        Task.run("producer", () -> {
            for (int i = 1; i <= 3; i++) {
                squares.send(i * i);
            }
            squares.close();
        });
        squares.forEach(System.out::println);
    }
}
