package dev.parley.events.internal.commit;

import dev.parley.events.Event;
import dev.parley.events.internal.plan.ChannelOperation;
import dev.parley.events.internal.plan.Completion;
import dev.parley.events.internal.plan.Failure;
import dev.parley.events.internal.plan.Plan;
import dev.parley.handler.Environment;
import dev.parley.handler.internal.wait.CancelState;
import dev.parley.handler.internal.wait.Failures;
import dev.parley.handler.internal.wait.StackRoom;
import dev.parley.handler.internal.wait.ThreadRecord;
import dev.parley.handler.internal.wait.Wait;
import dev.parley.handler.internal.wait.WaitingPolicy;
import io.vavr.control.Option;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** Drives syncs in the calling thread. */
@SuppressWarnings({"unchecked", "NullAway"}) // An event's type says what its sync yields.
public final class BlockingSync {
    /** What a sync that commits nothing yields. */
    public static final Object NOTHING = new Object();

    private BlockingSync() {}

    /** Waits for the event. */
    public static <T> T sync(Event<T> event) throws InterruptedException {
        return (T) perform(event, true, Wait.FOREVER);
    }

    /** Waits for the event for so long. */
    public static <T> Option<T> sync(Event<T> event, long nanos) throws InterruptedException {
        return option(perform(event, true, nanos));
    }

    /** Waits for the event, leaving interrupts pending. */
    public static <T> T syncUninterruptibly(Event<T> event) {
        return (T) performUninterruptibly(event, Wait.FOREVER);
    }

    /** Commits the event if it is ready. */
    public static <T> Option<T> poll(Event<T> event) {
        return option(performUninterruptibly(event, 0));
    }

    private static <T> Option<T> option(Object result) {
        return result == NOTHING ? Option.none() : Option.some((T) result);
    }

    private static Object performUninterruptibly(Event<?> event, long nanos) {
        try {
            return perform(event, false, nanos);
        } catch (InterruptedException fromGuardOrWrap) {
            Thread.currentThread().interrupt();
            throw new CompletionException("A guard or wrap of " + event + " was interrupted", fromGuardOrWrap);
        }
    }

    private static Object perform(Event<?> event, boolean interruptible, long nanos) throws InterruptedException {
        Object result = interruptible && nanos > 0 && event instanceof ChannelOperation<?> bare
                ? bare.performUnplanned(nanos)
                : null;
        if (result != null) {
            return result;
        }
        StackRoom.require();
        ThreadRecord record = ThreadRecord.current();
        Completion completion = commit(record, new Sync(event, nanos, null), interruptible);
        if (completion == null) {
            return NOTHING;
        }
        for (Event<?> next = completion.run(); next != null; next = completion.run()) {
            completion = commit(record, new Sync(next, Wait.FOREVER, completion.steps), interruptible);
        }
        if (completion.failure instanceof InterruptedException interrupted) {
            throw interrupted;
        }
        if (completion.failure != null) {
            throw Failures.unchecked(completion.failure);
        }
        return completion.value;
    }

    private static @Nullable Completion commit(ThreadRecord record, Sync sync, boolean interruptible)
            throws InterruptedException {
        CancelState cancelState = record.cancelState();
        sync.unshared = cancelState.task() == null;
        try {
            if (record.needsCheckpoint()) {
                record.checkpoint(sync::operation, interruptible);
            }
            if (interruptible && !cancelState.enter(sync)) {
                sync.interruptQuietly();
            } else {
                offer(record, sync);
            }
            if (sync.nanos() == 0) {
                sync.timeOut();
            }
            if (!sync.isOpen()) {
                sync.awaitClaimer();
            }
            if (!sync.isResumed()) {
                record.await(sync, interruptible, sync.nanos());
            }
        } catch (Throwable thrown) {
            cancelState.leave(sync);
            if (sync.giveUp()) {
                sync.finish();
                throw thrown;
            }
            Failures.report(thrown);
        }
        cancelState.leave(sync);
        Completion completion = sync.finish();
        if (completion != null && completion.failure != null) {
            Failure.tellScopes(completion.failure, interruptible);
        }
        return completion;
    }

    private static void offer(ThreadRecord record, Sync sync) {
        Environment random = record.environment();
        Plan plan = sync.plan;
        int first = sync.pickFirst(random);
        if (first == Plan.NONE && plan.leavesAPick() && sync.nanos() > 0) {
            Look look = new Look(plan, random);
            record.lookAgain(look, 1 + plan.size() / 16);
            first = look.picked;
        }
        sync.offerAll(first, random);
    }

    /** Looking again for a while is cheaper than offering to every leaf. Confined to one thread. */
    private static final class Look implements WaitingPolicy.Probe {
        private final Plan plan;
        private final Environment random;
        int picked = Plan.NONE;

        Look(Plan plan, Environment random) {
            this.plan = plan;
            this.random = random;
        }

        @Override
        public boolean isReady() {
            picked = plan.pickReady(random);
            return picked != Plan.NONE;
        }
    }
}
