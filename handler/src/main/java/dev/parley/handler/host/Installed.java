package dev.parley.handler.host;

/** One installation of a handler, for try-with-resources. */
public interface Installed extends AutoCloseable {
    /** {@return the handler that was installed} */
    Handler handler();

    /**
     * Restores the outer handler, cancels and wakes each park that this installation accepted, and calls
     * {@link Handler#shutdown}. Those parks throw {@link java.util.concurrent.CancellationException}, as do their
     * coroutines' later waits. It tries every step and throws the first failure with the rest suppressed; a further
     * call then tries again, while one after a clean close does nothing.
     *
     * @throws IllegalStateException if an installation inside this one is still open, in which case nothing changes, or
     *     if a coroutine was left parked
     */
    @Override
    void close();
}
