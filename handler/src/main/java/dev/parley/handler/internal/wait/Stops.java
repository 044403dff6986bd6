package dev.parley.handler.internal.wait;

import java.io.InterruptedIOException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileLockInterruptionException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** Tells what code throws because it was told to stop from what it throws because something went wrong. */
public final class Stops {
    private static final int MAX_CAUSES = 8;

    /** What some task has failed with. It stays a failure when a cancelled task passes it on, whatever its class. */
    private static final Set<Throwable> FAILURES = weakSet();

    /** What some scope has thrown. */
    private static final Set<Throwable> FROM_SCOPES = weakSet();

    private Stops() {}

    /** Tells whether being told to stop explains all of what was thrown. */
    public static boolean isStop(Throwable thrown) {
        return explains(thrown, true, MAX_CAUSES);
    }

    /** Does the same for code that may not have been told, for which a closed socket is no sign of that. */
    public static boolean isInterruption(Throwable thrown) {
        return explains(thrown, false, MAX_CAUSES);
    }

    /** Notes that a task has failed with this. */
    public static void noteFailure(Throwable failure) {
        FAILURES.add(failure);
    }

    /** Notes that a scope throws this. */
    public static void noteFromScope(Throwable thrown) {
        FROM_SCOPES.add(thrown);
    }

    /**
     * Gives the failure of code that was told to stop and threw more than that explains. If the stop only carries what
     * its scopes threw as they closed, that is the failure.
     */
    public static Throwable failureIn(Throwable thrown) {
        List<Throwable> real = Arrays.stream(thrown.getSuppressed())
                .filter(part -> !isStop(part))
                .toList();
        boolean onlyCarries = saysInterrupted(thrown) && !FAILURES.contains(thrown) && FROM_SCOPES.containsAll(real);
        return onlyCarries ? real.stream().reduce(Failures::combine).orElse(thrown) : thrown;
    }

    private static Set<Throwable> weakSet() {
        return Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));
    }

    private static boolean explains(@Nullable Throwable thrown, boolean told, int depth) {
        if (thrown == null || depth == 0 || FAILURES.contains(thrown)) {
            return false;
        }
        // A resource that failed to close on the way out is a failure all the same.
        for (Throwable suppressed : thrown.getSuppressed()) {
            if (!explains(suppressed, told, depth - 1)) {
                return false;
            }
        }
        return saysInterrupted(thrown) || (told && saysClosed(thrown)) || explains(thrown.getCause(), told, depth - 1);
    }

    private static boolean saysInterrupted(Throwable thrown) {
        return thrown instanceof InterruptedException
                || thrown instanceof CancellationException
                || (thrown instanceof InterruptedIOException && !(thrown instanceof SocketTimeoutException))
                || thrown instanceof ClosedByInterruptException
                || thrown instanceof FileLockInterruptionException;
    }

    /** An interrupt closes the socket that a virtual thread is blocked on, and only the message says so. */
    private static boolean saysClosed(Throwable thrown) {
        return thrown instanceof ClosedChannelException
                || (thrown instanceof SocketException
                        && String.valueOf(thrown.getMessage()).matches("Closed by interrupt|Socket (is )?closed"));
    }
}
