package dev.parley.events.modelcheck;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.events.Channel;
import dev.parley.events.Event;
import dev.parley.handler.Strand;
import dev.parley.handler.host.Handler;
import dev.parley.handler.host.Host;
import dev.parley.handler.host.Installed;
import dev.parley.handler.host.Waiting;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.jetbrains.lincheck.Lincheck;
import org.jetbrains.lincheck.LincheckSettings;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Explores the interleavings of three and four parties, which two cores seldom produce.
 *
 * <p>The checker lets a parked thread wake for no reason, which would hide a lost wake-up. So every wait here is an
 * async sync, or parks through a handler that returns only once it is told to.
 */
@Tag("slow")
@Timeout(240) // The checker's threads yield to one another at every step, which is slow on a busy machine.
class CommitProtocolTest {
    private static final int SCHEDULES = Integer.getInteger("schedules", 100);

    /**
     * The checker leaves a spinning thread for a random other, and by default calls it a hang after five such switches.
     * Two spinners may well draw each other that often while the thread they wait for could run. This allows a hundred,
     * which only an internal entry point accepts.
     */
    private static final LincheckSettings PATIENT = new LincheckSettings(false, 10, 1000, 50);

    /** A platform thread holds its record weakly. A schedule would not replay if the collector took that meanwhile. */
    private static final ThreadLocal<Strand> RECORDS = new ThreadLocal<>();

    @Test
    void allOfFourChoicesInARingMeet() {
        check(() -> ring(4), "[sent, 0, sent, 2]", "[3, sent, 1, sent]");
    }

    @Test
    void aSendACloseAndAWithdrawalHaveOneWinner() {
        check(
                () -> {
                    Channel<Integer> data = Channel.rendezvous();
                    Channel<Integer> closing = Channel.rendezvous();
                    CompletableFuture<Object> choice = Event.<Object>prioritize(
                                    data.receiveEvent(),
                                    closing.receiveOrClosedEvent().as("closed"))
                            .syncAsync();
                    return together(() -> data.trySend(1), () -> choice.cancel(false), () -> {
                        closing.close();
                        return choice;
                    });
                },
                "[true, false, 1]",
                "[false, true, withdrawn]",
                "[false, false, closed]");
    }

    @Test
    void aParkedChoiceIsWokenByOneOfTwoSenders() {
        check(
                () -> {
                    Channel<Integer> first = Channel.rendezvous();
                    Channel<Integer> second = Channel.rendezvous();
                    return together(
                            () -> {
                                try (Installed installed = Host.install(new Strict())) {
                                    return Event.prioritize(first.receiveEvent(), second.receiveEvent())
                                            .sync();
                                }
                            },
                            () -> first.sendEvent(1).as("sent").syncAsync(),
                            () -> second.sendEvent(2).as("sent").syncAsync());
                },
                "[1, sent, waiting]",
                "[2, waiting, sent]");
    }

    /** Each party offers to send its number to the next, or to receive from the one before. */
    private static List<Object> ring(int size) throws InterruptedException {
        List<Channel<Integer>> channels = new ArrayList<>();
        for (int i = 0; i < size; i++) {
            channels.add(Channel.rendezvous());
        }
        Callable<?>[] parties = new Callable<?>[size];
        for (int i = 0; i < size; i++) {
            Event<Object> choice = Event.prioritize(
                    channels.get(i).sendEvent(i).as("sent"),
                    channels.get((i + size - 1) % size).receiveEvent());
            parties[i] = choice::syncAsync;
        }
        return together(parties);
    }

    /** Every allowed outcome must also occur, or the checker has not explored. */
    private static void check(Callable<List<Object>> scenario, String... allowed) {
        // The checker puts a collection back as it was before each schedule.
        StringBuilder seen = new StringBuilder();
        Lincheck.runConcurrentTestInternal$lincheck(SCHEDULES, PATIENT, () -> {
            String outcome = String.valueOf(attempt(scenario));
            if (!Arrays.asList(allowed).contains(outcome)) {
                throw new AssertionError("Forbidden outcome " + outcome);
            }
            seen.append(outcome);
        });
        assertThat(seen).contains(allowed);
    }

    /** Runs each party in a thread, and gives their results as they stand once all have returned. */
    private static List<Object> together(Callable<?>... parties) throws InterruptedException {
        Object[] results = new Object[parties.length];
        Thread[] threads = new Thread[parties.length];
        for (int i = 0; i < parties.length; i++) {
            int party = i;
            threads[i] = new Thread(() -> results[party] = attempt(parties[party]));
            threads[i].start();
        }
        for (Thread thread : threads) {
            thread.join();
        }
        List<Object> outcomes = new ArrayList<>();
        for (Object result : results) {
            outcomes.add(result instanceof CompletableFuture<?> future ? stateOf(future) : result);
        }
        return outcomes;
    }

    private static Object stateOf(CompletableFuture<?> future) {
        return future.isCancelled() ? "withdrawn" : future.isDone() ? future.join() : "waiting";
    }

    private static Object attempt(Callable<?> call) {
        RECORDS.set(Strand.current());
        try {
            return call.call();
        } catch (Exception thrown) {
            return thrown;
        }
    }

    /** Parks once, until the wake-up has run. It never asks whether the wait is ready. */
    private static final class Strict implements Handler {
        private boolean woken;

        @Override
        public void park(Waiting waiting, Runnable cleanup) throws InterruptedException {
            waiting.onResume(this::wake);
            synchronized (this) {
                while (!woken) {
                    wait();
                }
            }
        }

        private synchronized void wake() {
            woken = true;
            notifyAll();
        }
    }
}
