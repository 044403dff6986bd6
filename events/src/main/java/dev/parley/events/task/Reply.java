package dev.parley.events.task;

import static dev.parley.handler.internal.wait.Checks.notNull;

import dev.parley.events.Event;
import dev.parley.events.Offer;
import dev.parley.events.Unit;
import dev.parley.events.internal.primitive.Latch;
import dev.parley.handler.internal.wait.Handles;
import dev.parley.handler.internal.wait.StackRoom;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * A fresh, one-shot channel back to the client of one {@link Manager#ask}. Answering never waits: it commits the
 * client's sync there and then, or finds that the client has given up. Any thread may answer.
 *
 * @param <R> the answer
 */
public final class Reply<R> {
    private static final VarHandle ABANDONED = Handles.field(MethodHandles.lookup(), "abandoned", Latch.class);
    private static final Latch<Unit> ALREADY = newLatch();

    static {
        ALREADY.set(Unit.UNIT);
    }

    private final Offer<R> client;

    /** Set once: to a fresh latch by the first to ask for it, or to one that is set, by the client as it leaves. */
    private volatile @Nullable Latch<Unit> abandoned;

    Reply(Offer<R> client) {
        this.client = client;
    }

    /**
     * Answers.
     *
     * @param answer what the client's event yields
     * @return true if the client has it; false if the client gave up or was answered before, and it is still the
     *     caller's
     */
    public boolean send(R answer) {
        StackRoom.require();
        return client.commit(notNull(answer, "Reply.send", "answer"));
    }

    /**
     * Makes the client's event throw.
     *
     * @param cause what it throws
     * @return false if the client gave up or was answered before
     */
    public boolean fail(Throwable cause) {
        notNull(cause, "Reply.fail", "cause");
        StackRoom.require();
        boolean claimed = client.claim();
        if (claimed) {
            client.fail(cause);
        }
        return claimed;
    }

    /** {@return an event that is ready once the client has left without an answer} */
    public Event<Unit> abandonedEvent() {
        Latch<Unit> latch = abandoned;
        return latch != null ? latch : publish(newLatch());
    }

    void abandon() {
        Latch<Unit> latch = publish(ALREADY);
        if (!latch.isSet()) {
            latch.set(Unit.UNIT);
        }
    }

    @SuppressWarnings("unchecked") // The field's type.
    private Latch<Unit> publish(Latch<Unit> latch) {
        Latch<Unit> earlier = (Latch<Unit>) ABANDONED.compareAndExchange(this, (Latch<Unit>) null, latch);
        return earlier == null ? latch : earlier;
    }

    private static Latch<Unit> newLatch() {
        return new Latch<>("client giving up");
    }
}
