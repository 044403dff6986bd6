package dev.parley.events.task;

import static dev.parley.handler.internal.wait.Checks.notNull;

import dev.parley.events.Channel;
import dev.parley.handler.internal.wait.Failures;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** Finds the first success among several tasks. */
final class Race {
    private Race() {}

    static <T> T run(Iterable<? extends Callable<? extends T>> contenders) throws InterruptedException {
        List<Callable<? extends T>> all = new ArrayList<>();
        contenders.forEach(contender -> all.add(notNull(contender, "race", "contender")));
        if (all.isEmpty()) {
            throw new IllegalArgumentException("race: there are no contenders, so none can win. Give at least one.");
        }
        Channel<Outcome<T>> outcomes = Channel.unbounded("race");
        try (Scope scope = Scope.open()) {
            for (int i = 0; i < all.size(); i++) {
                Callable<? extends T> contender = all.get(i);
                scope.spawn("race-" + i, () -> outcomes.trySend(attempt(contender)));
            }
            Throwable failure = null;
            for (int left = all.size(); ; left--) {
                Outcome<T> outcome = outcomes.receive();
                if (outcome instanceof Outcome.Success<T> success) {
                    return success.value();
                }
                failure = Failures.combine(failure, ((Outcome.Failed<T>) outcome).cause());
                if (left == 1) {
                    throw Failures.unchecked(failure);
                }
            }
        }
    }

    private static <T> Outcome<T> attempt(Callable<? extends T> contender) {
        try {
            return new Outcome.Success<>(contender.call());
        } catch (Throwable thrown) {
            return new Outcome.Failed<>(thrown);
        }
    }
}
