package dev.parley.events;

import org.jspecify.annotations.Nullable;

/** An operation met a closed channel or a manager that has ended. Nothing was sent or taken. */
public final class ChannelClosedException extends IllegalStateException {
    private static final long serialVersionUID = 1L;

    /**
     * Describes the refusal.
     *
     * @param message names the operation
     * @param cause what the channel was failed with, or null after a plain close
     */
    public ChannelClosedException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
