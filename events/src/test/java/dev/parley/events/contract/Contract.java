package dev.parley.events.contract;

import static dev.parley.events.Event.always;
import static dev.parley.events.Event.choose;
import static dev.parley.events.Event.prioritize;
import static dev.parley.events.fixture.Conditions.awaitAsleep;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofNanos;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.events.Channel;
import dev.parley.events.Event;
import dev.parley.events.Offer;
import dev.parley.events.Primitive;
import dev.parley.events.ThrowingConsumer;
import dev.parley.events.ThrowingRunnable;
import dev.parley.events.fixture.Probe;
import dev.parley.events.task.Task;
import dev.parley.handler.CannotSuspendException;
import dev.parley.handler.Strand;
import dev.parley.handler.Suspension;
import dev.parley.handler.host.Host;
import dev.parley.handler.host.Installed;
import io.vavr.control.Option;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/** What every event promises. Each clause runs inside the host, on a fresh subject. */
enum Contract {
    READY(subject -> {
        subject.makeReady().run();
        assertThat(subject.event().sync()).isEqualTo(subject.value());
        assertCommittedOnce(subject);
    }),

    WAITING(subject -> {
        Task<?> partner = onceAsleep(subject.makeReady());
        assertThat(subject.event().sync()).isEqualTo(subject.value());
        partner.join();
        assertCommittedOnce(subject);
    }),

    WINNING_LATE(subject -> {
        Probe<Object> rival = new Probe<>();
        Meanwhile partner = new Meanwhile(subject.makeReady());
        assertThat(prioritize(rival, subject.event(), partner).sync()).isEqualTo(subject.value());
        partner.join();
        assertThat(rival.withdrawn).hasSize(1).isEqualTo(rival.offered);
        assertCommittedOnce(subject);
    }),

    LOSING_IN_EVERY_POSITION(subject -> {
        for (int position = 0; position < 3; position++) {
            for (boolean ordered : new boolean[] {true, false}) {
                AtomicInteger aborts = new AtomicInteger();
                Channel<String> winner = Channel.buffered(1);
                Meanwhile partner = new Meanwhile(() -> winner.send("winner"));
                List<Event<?>> branches = new ArrayList<>(List.of(winner.receiveEvent(), partner));
                branches.add(position, subject.event().onAbort(aborts::incrementAndGet));
                assertThat((ordered ? prioritize(branches) : choose(branches)).sync())
                        .isEqualTo("winner");
                partner.join();
                assertThat(aborts).hasValue(1);
            }
        }
        assertUntouched(subject);
    }),

    LOSING_WHILE_READY(subject -> {
        subject.makeReady().run();
        assertThat(prioritize(always("winner"), subject.event()).sync()).isEqualTo("winner");
        assertStillReady(subject);
    }),

    POLLED(subject -> {
        assertThat(subject.event().poll()).isEmpty();
        subject.makeReady().run();
        assertThat(subject.event().poll()).isEqualTo(Option.some(subject.value()));
        assertCommittedOnce(subject);
    }),

    TIMED(subject -> {
        long start = Suspension.environment().nanoTime();
        assertThat(subject.event().sync(ofNanos(200_000))).isEmpty();
        assertThat(Suspension.environment().nanoTime() - start).isGreaterThanOrEqualTo(200_000);
        subject.makeReady().run();
        assertThat(subject.event().sync(ofHours(1))).isEqualTo(Option.some(subject.value()));
        assertCommittedOnce(subject);
    }),

    INTERRUPTED_BEFORE(subject -> {
        subject.makeReady().run();
        Thread.currentThread().interrupt();
        assertThatThrownBy(subject.event()::sync).isInstanceOf(InterruptedException.class);
        assertThat(Thread.interrupted()).isFalse();
        Thread.currentThread().interrupt();
        assertThat(subject.event().poll()).isEqualTo(Option.some(subject.value()));
        assertThat(Thread.interrupted()).isTrue();
    }),

    INTERRUPTED_DURING(subject -> {
        Meanwhile interrupter = new Meanwhile(Strand.current()::interrupt);
        assertThatThrownBy(prioritize(subject.event(), interrupter)::sync).isInstanceOf(InterruptedException.class);
        assertThat(Thread.interrupted()).isFalse();
        interrupter.join();
        assertUntouched(subject);
    }),

    UNINTERRUPTIBLE(subject -> {
        Strand self = Strand.current();
        Meanwhile partner = new Meanwhile(() -> {
            self.interrupt();
            subject.makeReady().run();
        });
        assertThat(prioritize(subject.event(), partner).syncUninterruptibly()).isEqualTo(subject.value());
        assertThat(Thread.interrupted()).isTrue();
        partner.join();
        assertCommittedOnce(subject);
    }),

    CANNOT_PARK(subject -> {
        try (Installed installed = Host.forbidParking("an event loop")) {
            assertThatThrownBy(subject.event()::sync)
                    .isInstanceOf(CannotSuspendException.class)
                    .hasMessageContaining("cannot wait here: an event loop");
        }
        subject.makeReady().run();
        try (Installed installed = Host.forbidParking("an event loop")) {
            assertThat(subject.event().sync()).isEqualTo(subject.value());
        }
        assertCommittedOnce(subject);
    }),

    ASYNC(subject -> {
        CompletableFuture<?> future = subject.event().syncAsync();
        assertThat(future).isNotDone();
        subject.makeReady().run();
        assertThat(Event.from(future).sync()).isEqualTo(subject.value());
        assertCommittedOnce(subject);
    }),

    ASYNC_WITHDRAWN(subject -> {
        CompletableFuture<?> future = subject.event().syncAsync();
        assertThat(future.cancel(false)).isTrue();
        assertUntouched(subject);
    });

    private final ThrowingConsumer<Subject, ?> clause;

    Contract(ThrowingConsumer<Subject, ?> clause) {
        this.clause = clause;
    }

    void check(Subject subject) throws Exception {
        try {
            clause.accept(subject);
        } finally {
            subject.cleanUp().run();
        }
    }

    private static void assertUntouched(Subject subject) throws Exception {
        assertThat(subject.event().poll()).isEmpty();
        subject.makeReady().run();
        assertStillReady(subject);
    }

    private static void assertStillReady(Subject subject) {
        assertThat(subject.event().poll()).isEqualTo(Option.some(subject.value()));
        assertCommittedOnce(subject);
    }

    private static void assertCommittedOnce(Subject subject) {
        assertThat(subject.event().poll()).isEqualTo(Option.when(subject.lasting(), subject.value()));
    }

    private static Task<?> onceAsleep(ThrowingRunnable<?> action) {
        Thread waiter = Thread.currentThread();
        return Task.run("partner", () -> {
            awaitAsleep(waiter);
            action.run();
        });
    }

    /** A branch that is never ready, and that has a task act once the sync that holds it has gone to sleep. */
    static final class Meanwhile extends Primitive<Object> {
        private final ThrowingRunnable<?> action;
        private Task<?> task;

        Meanwhile(ThrowingRunnable<?> action) {
            this.action = action;
        }

        @Override
        public void offer(Offer<Object> offer) {
            task = onceAsleep(action);
        }

        @Override
        public void withdraw(Offer<Object> offer) {}

        @Override
        public boolean mayBeReady() {
            return false;
        }

        void join() throws InterruptedException {
            task.join();
        }
    }
}
