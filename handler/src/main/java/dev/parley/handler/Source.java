package dev.parley.handler;

/** A registered readiness pump, which {@link Suspension#poll} runs until it is closed. */
public interface Source extends AutoCloseable {
    /** Unregisters the source. Closing twice is harmless. */
    @Override
    void close();
}
