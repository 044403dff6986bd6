package dev.parley.events.sync;

import static dev.parley.events.Unit.UNIT;
import static dev.parley.handler.internal.wait.Checks.notNull;
import static java.util.Objects.requireNonNull;

import dev.parley.events.Event;
import dev.parley.events.OfferLock;
import dev.parley.events.OfferQueue;
import dev.parley.events.Unit;
import io.vavr.control.Option;
import org.jspecify.annotations.Nullable;

/**
 * A box that is empty or holds one value. A put waits until it is empty; a take or a read, until it is full. Puts and
 * takes are served in order of arrival, and every waiting read sees a value before it is taken.
 *
 * @param <T> the value, never null
 */
public final class MVar<T> {
    private final String name;
    private final OfferQueue<T, Unit> put;
    private final OfferQueue<Unit, T> take;
    private final OfferQueue<Unit, T> read;

    /** Null when empty. Guarded by the queues' lock. */
    private @Nullable T content;

    private MVar(@Nullable T initial, String name) {
        content = initial;
        this.name = notNull(name, "MVar", "name");
        OfferLock lock = new OfferLock();
        put = new OfferQueue<>(lock, "put(" + name + ")", any -> content == null, this::fill);
        take = new OfferQueue<>(lock, "take(" + name + ")", any -> content != null, unit -> drain());
        read = new OfferQueue<>(lock, "read(" + name + ")", any -> content != null, unit -> requireNonNull(content));
    }

    /**
     * Makes an empty box.
     *
     * @param <T> the value's type
     * @return the box
     */
    public static <T> MVar<T> empty() {
        return empty("MVar");
    }

    /**
     * Makes an empty box with a name.
     *
     * @param <T> the value's type
     * @param name shows in errors and deadlock reports
     * @return the box
     */
    public static <T> MVar<T> empty(String name) {
        return new MVar<>(null, name);
    }

    /**
     * Makes a full box.
     *
     * @param <T> the value's type
     * @param value what it holds
     * @return the box
     */
    public static <T> MVar<T> of(T value) {
        return of(value, "MVar");
    }

    /**
     * Makes a full box with a name.
     *
     * @param <T> the value's type
     * @param value what it holds
     * @param name shows in errors and deadlock reports
     * @return the box
     */
    public static <T> MVar<T> of(T value, String name) {
        return new MVar<>(notNull(value, "MVar.of", "value"), name);
    }

    /**
     * Waits until the box is empty, and fills it.
     *
     * @param value what to put
     * @throws InterruptedException if interrupted first, in which case nothing was put
     */
    public void put(T value) throws InterruptedException {
        put.perform(notNull(value, "MVar.put", "value"));
    }

    /**
     * Puts only if that needs no wait.
     *
     * @param value what to put
     * @return whether the box was empty
     */
    public boolean tryPut(T value) {
        return put.poll(notNull(value, "MVar.tryPut", "value")).isDefined();
    }

    /**
     * Describes a put.
     *
     * @param value what each sync that commits to the event puts
     * @return the event
     */
    public Event<Unit> putEvent(T value) {
        return put.event(notNull(value, "MVar.putEvent", "value"));
    }

    /**
     * Waits until the box is full, and empties it.
     *
     * @return what it held
     * @throws InterruptedException if interrupted first, in which case nothing was taken
     */
    public T take() throws InterruptedException {
        return take.perform(UNIT);
    }

    /**
     * Takes only if that needs no wait.
     *
     * @return what the box held, or none
     */
    public Option<T> tryTake() {
        return take.poll(UNIT);
    }

    /** {@return a take, as an event} */
    public Event<T> takeEvent() {
        return take.event(UNIT);
    }

    /**
     * Waits until the box is full, and leaves it so.
     *
     * @return what it holds
     * @throws InterruptedException if interrupted first
     */
    public T read() throws InterruptedException {
        return read.perform(UNIT);
    }

    /** {@return what the box holds, or none if it is empty} */
    public Option<T> tryRead() {
        return read.poll(UNIT);
    }

    /** {@return a read, as an event} */
    public Event<T> readEvent() {
        return read.event(UNIT);
    }

    @Override
    public String toString() {
        return name;
    }

    private Unit fill(T value) {
        content = value;
        read.signal();
        take.signal();
        return UNIT;
    }

    private T drain() {
        T value = requireNonNull(content);
        content = null;
        put.signal();
        return value;
    }
}
