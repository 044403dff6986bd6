package dev.parley.events.task;

import static dev.parley.events.Unit.UNIT;
import static java.time.Duration.ofHours;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.events.Channel;
import dev.parley.events.Event;
import dev.parley.events.Receiver;
import dev.parley.events.Unit;
import dev.parley.events.sync.IVar;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A program of nested scopes, producers, managers and cancellations, drawn from a seed. It is healthy, but for at most
 * one planted failure. Nothing in it sleeps, so the threads' own timing decides each race.
 */
final class RandomTree {
    private static final int DEEPEST = 3;

    /** What the program is to throw, if anything. */
    final Exception planted;

    /** Whether it got as far as that, which a cancellation may forestall. */
    volatile boolean sprung;

    /** Whether every scope above the failure waits until that frees it. Otherwise it races their ends. */
    final boolean certain;

    final AtomicInteger alive = new AtomicInteger();
    private final long seed;

    RandomTree(long seed, boolean withFailure) {
        SplittableRandom random = new SplittableRandom(seed);
        this.seed = random.nextLong();
        certain = withFailure && random.nextBoolean();
        planted = !withFailure
                ? null
                : random.nextBoolean() ? new IOException("planted") : new ArithmeticException("planted");
    }

    void run() throws Exception {
        scope(new SplittableRandom(seed), 1, planted != null);
    }

    private void scope(SplittableRandom random, int depth, boolean fails) throws Exception {
        boolean waitsForEver = fails && certain;
        int ending = random.nextInt(4);
        boolean joins = !waitsForEver && ending == 0;
        try (Scope scope = !fails && random.nextInt(8) == 0 ? Scope.independent() : Scope.open()) {
            int parts = 1 + random.nextInt(3);
            int failing = fails ? random.nextInt(parts) : -1;
            for (int part = 0; part < parts; part++) {
                add(scope, random.split(), depth, part == failing, joins);
            }
            if (waitsForEver) {
                (ending == 0 ? scope.joinEvent() : Channel.rendezvous().receiveEvent()).sync();
            } else if (ending == 1) {
                spawn(scope, () -> {
                    scope.cancel();
                    return UNIT;
                });
            }
            if (ending <= 1) {
                scope.join();
            } else {
                dawdle(random);
            }
        }
    }

    /** If the scope is to be joined, all that this starts must end by itself. */
    private void add(Scope scope, SplittableRandom random, int depth, boolean fails, boolean finite) throws Exception {
        switch (random.nextInt(depth < DEEPEST ? 8 : 5)) {
            case 0 -> joiners(scope, random, fails, finite);
            case 1 -> producer(scope, random, fails, finite);
            case 2 -> manager(scope, random, fails, finite);
            case 3 -> closer(scope, random, fails, finite);
            case 4 -> cancelled(scope, random, fails);
            case 5 -> scope(random, depth + 1, fails);
            case 6 -> spawn(scope, () -> Task.timeout(ofHours(1), () -> nested(random, depth, fails)));
            default -> spawn(scope, () -> nested(random, depth, fails));
        }
    }

    private Unit nested(SplittableRandom random, int depth, boolean fails) throws Exception {
        scope(random, depth + 1, fails);
        return UNIT;
    }

    private void joiners(Scope scope, SplittableRandom random, boolean fails, boolean finite) {
        boolean wraps = random.nextBoolean();
        Task<Unit> first = spawn(scope, () -> work(random, fails, finite));
        spawn(scope, () -> {
            try {
                return first.join();
            } catch (RuntimeException cause) {
                throw wraps ? new IllegalStateException("wrapped", cause) : cause;
            }
        });
    }

    private void producer(Scope scope, SplittableRandom random, boolean fails, boolean finite) throws Exception {
        int count = random.nextInt(4);
        boolean ownerReads = random.nextBoolean();
        Receiver<Integer> values = scope.produce("producer", random.nextInt(3), out -> {
            for (int value = 0; value < count; value++) {
                out.send(value);
            }
            work(random, fails, finite || ownerReads);
        });
        Callable<Unit> reader = () -> {
            List<Integer> read = new ArrayList<>();
            values.forEach(read::add);
            assertThat(fails ? null : read).as("what passed for all the values").hasSize(count);
            return UNIT;
        };
        if (ownerReads) {
            reader.call();
        } else {
            spawn(scope, reader);
        }
    }

    private void manager(Scope scope, SplittableRandom random, boolean fails, boolean finite) throws Exception {
        int asks = 1 + random.nextInt(3);
        boolean inOnStop = random.nextBoolean();
        Channel<Reply<Integer>> requests = Channel.buffered(random.nextInt(2));
        Manager<Integer> manager = Manager.<Integer>of(
                        "manager",
                        0,
                        served -> requests.receiveEvent().wrap(reply -> {
                            spring(fails && !inOnStop && served == asks - 1);
                            reply.send(served);
                            return served + 1;
                        }))
                .until(served -> served == asks && (finite || fails))
                .onStop(served -> spring(fails && inOnStop))
                .owning(requests)
                .start(scope);
        Callable<Unit> client = () -> {
            for (int asked = 0; asked < asks; asked++) {
                int answer = manager.call(requests, reply -> reply);
                assertThat(answer).isEqualTo(asked);
            }
            return UNIT;
        };
        if (random.nextBoolean()) {
            client.call();
        } else {
            spawn(scope, client);
        }
    }

    /** One task closes a channel as it is cancelled, and another would fail if it saw that. */
    private void closer(Scope scope, SplittableRandom random, boolean fails, boolean finite) {
        Channel<Unit> channel = Channel.rendezvous();
        spawn(scope, () -> {
            try (channel) {
                return finite
                        ? channel.sendEvent(UNIT).sync()
                        : Event.<Unit>never().sync();
            }
        });
        spawn(scope, channel::receive);
        spawn(scope, () -> work(random, fails, true));
    }

    /** The failure comes from a task's clean-up, once it has been cancelled by itself. */
    private void cancelled(Scope scope, SplittableRandom random, boolean fails) throws InterruptedException {
        IVar<Unit> begun = new IVar<>();
        Task<Unit> task = spawn(scope, () -> {
            try {
                begun.put(UNIT);
                return Event.<Unit>never().sync();
            } finally {
                spring(fails);
            }
        });
        if (fails || random.nextBoolean()) {
            begun.read();
        }
        task.cancel();
    }

    private Unit work(SplittableRandom random, boolean fails, boolean finite) throws Exception {
        dawdle(random);
        spring(fails);
        return finite ? UNIT : Event.<Unit>never().sync();
    }

    private void spring(boolean fails) throws Exception {
        if (fails) {
            sprung = true;
            throw planted;
        }
    }

    private Task<Unit> spawn(Scope scope, Callable<Unit> body) {
        return scope.spawn("task", () -> {
            alive.incrementAndGet();
            try {
                return body.call();
            } finally {
                alive.decrementAndGet();
            }
        });
    }

    private static void dawdle(SplittableRandom random) {
        for (int yields = random.nextInt(4); yields > 0; yields--) {
            Thread.yield();
        }
    }
}
