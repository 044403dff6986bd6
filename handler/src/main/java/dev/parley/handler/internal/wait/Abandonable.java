package dev.parley.handler.internal.wait;

/** A task's body that must be told if it will never run, because others wait for its outcome. */
public interface Abandonable extends Runnable {
    /** Is called in place of {@link #run}. */
    void abandon();
}
