package dev.parley.limit.serving;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.limit.Limiter;
import dev.parley.limit.OverLimit;
import dev.parley.limit.Permit;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;

/** What runs behind the limiter. The first segment of a request's path says how it behaves. */
public final class Application {
    /** What a nested request also passes. */
    public final Limiter inner = Limiter.of(1, OverLimit.KILL_OLD);

    private final BlockingQueue<Visit> arrivals = new LinkedBlockingQueue<>();
    private final List<Visit> visits = new CopyOnWriteArrayList<>();
    private final AtomicInteger startedInterrupted = new AtomicInteger();

    /** A request that the limiter has let in. */
    public static final class Visit {
        public final Call call;
        public final Thread thread = Thread.currentThread();
        public final AtomicInteger interrupts;
        private final CountDownLatch released = new CountDownLatch(1);

        Visit(Call call, AtomicInteger interrupts) {
            this.interrupts = interrupts;
            this.call = call;
        }

        /** Lets a blocked handler go on. */
        public void release() {
            released.countDown();
        }

        private void await() throws InterruptedException {
            try {
                released.await();
            } catch (InterruptedException interrupt) {
                interrupts.incrementAndGet();
                throw interrupt;
            }
        }

        private void awaitStubbornly() {
            while (released.getCount() > 0) {
                try {
                    await();
                } catch (InterruptedException ignored) {
                    // Counted, and ignored on purpose.
                }
            }
        }
    }

    /** Handles one request. */
    public void handle(Call call) throws IOException {
        if (Thread.currentThread().isInterrupted()) {
            startedInterrupted.incrementAndGet();
        }
        String behaviour = call.path().split("/")[1];
        call.header("X-Application", "yes");
        switch (behaviour) {
            case "async" -> call.defer();
            case "stream" -> call.write("part ");
            default -> {}
        }
        Permit nested = behaviour.equals("nested") ? inner.tryAcquire().get() : null;
        Visit visit = new Visit(call, new AtomicInteger());
        visits.add(visit);
        arrivals.add(visit);
        try {
            switch (behaviour) {
                case "async" -> {}
                case "quick" -> call.respond("done");
                case "echo" -> call.respond(call.body());
                case "throw" -> throw new IllegalStateException("planted");
                case "error" -> throw new LinkageError("planted");
                case "nested" -> {
                    while (visit.released.getCount() > 0) {
                        Thread.yield();
                    }
                    nested.close();
                    // Only the request's own eviction can end this.
                    new Visit(call, visit.interrupts).await();
                }
                case "stubborn" -> {
                    visit.awaitStubbornly();
                    call.respond("done");
                }
                default -> {
                    visit.await();
                    call.respond("done");
                }
            }
        } catch (InterruptedException interrupt) {
            Thread.currentThread().interrupt();
            if (!behaviour.equals("swallow")) {
                throw new IOException(interrupt);
            }
        }
    }

    /** Waits for the next request to be let in. */
    public Visit next() throws InterruptedException {
        Visit visit = arrivals.poll(20, SECONDS);
        assertThat(visit).as("a request let in").isNotNull();
        return visit;
    }

    /** Lists the paths of the requests let in so far, in order. */
    public List<String> paths() {
        return visits.stream().map(visit -> visit.call.path()).toList();
    }

    /** Counts the requests that began in a thread with a stale interrupt. */
    public int startedInterrupted() {
        return startedInterrupted.get();
    }

    /** Lets every blocked handler go on. */
    public void releaseAll() {
        visits.forEach(Visit::release);
    }
}
