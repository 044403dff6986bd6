package dev.parley.events.sync;

import static dev.parley.handler.internal.wait.Checks.notNull;

import dev.parley.events.Event;
import dev.parley.events.internal.primitive.Latch;
import dev.parley.handler.internal.wait.StackRoom;
import dev.parley.handler.internal.wait.ThreadRecord;
import io.vavr.control.Option;
import org.jspecify.annotations.Nullable;

/**
 * A variable that is set once. Any number of readers wait for it, and reading takes nothing away.
 *
 * @param <T> the value, never null
 */
public final class IVar<T> {
    private final Latch<T> latch;

    /** The latch's value, noted after it was set by whoever set it, so that a plain read needs no sync. */
    private volatile @Nullable T known;

    /** Makes an empty variable. */
    public IVar() {
        this("IVar");
    }

    /**
     * Makes an empty variable with a name.
     *
     * @param name shows in errors and deadlock reports
     */
    public IVar(String name) {
        latch = new Latch<>(notNull(name, "IVar", "name"));
    }

    /**
     * Sets the value.
     *
     * @param value what every reader gets
     * @throws IllegalStateException if it was set or failed before
     */
    public void put(T value) {
        if (!tryPut(value)) {
            throw new IllegalStateException(
                    "put(" + this + ") found it set already. Use tryPut where several may race to set it.");
        }
    }

    /**
     * Sets the value, unless it is too late.
     *
     * @param value what every reader gets
     * @return false if it was set or failed before
     */
    public boolean tryPut(T value) {
        StackRoom.require();
        if (latch.set(notNull(value, "IVar.put", "value")) == Latch.TOO_LATE) {
            return false;
        }
        known = value;
        return true;
    }

    /**
     * Makes every read throw, unless it is too late.
     *
     * @param cause what they throw; a checked one is the cause of a {@link java.util.concurrent.CompletionException}
     * @return false if it was set or failed before
     */
    public boolean fail(Throwable cause) {
        StackRoom.require();
        return latch.fail(notNull(cause, "IVar.fail", "cause")) != Latch.TOO_LATE;
    }

    /**
     * Waits for the value.
     *
     * @return the value
     * @throws InterruptedException if interrupted first
     */
    public T read() throws InterruptedException {
        T value = known;
        return value == null || ThreadRecord.current().needsCheckpoint() ? latch.sync() : value;
    }

    /** {@return the value, or none if a read would have to wait} */
    public Option<T> tryRead() {
        return latch.poll();
    }

    /** {@return a read, as an event} */
    public Event<T> readEvent() {
        return latch;
    }

    /** {@return whether it has been set or failed, so that a read would not wait} */
    public boolean isSet() {
        return latch.isSet();
    }

    @Override
    public String toString() {
        return latch.toString();
    }
}
