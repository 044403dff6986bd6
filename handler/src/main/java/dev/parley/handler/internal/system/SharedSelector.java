package dev.parley.handler.internal.system;

import dev.parley.handler.Cancel;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.IllegalBlockingModeException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Watches every selectable channel from one daemon thread, which starts on first use and ends when idle.
 *
 * <p>Invariants:
 *
 * <ul>
 *   <li>The monitor guards the collections. Whoever removes a watch decides whether it fires; workers run the actions.
 *   <li>A channel has a valid key only while it is watched, so its owner can close it or make it block again.
 *       A closed channel keeps its port until the selector has dropped its key, so the end of a watch waits for that.
 *   <li>A watched channel's key has the interests of its watches, or else the channel is {@code unregistered} and the
 *       thread has been woken.
 *   <li>A selector is retired only while it has no users, under the class's monitor.
 * </ul>
 */
public final class SharedSelector {
    /** Closing a channel wakes no selector, so the thread looks for closed ones this often while it watches any. */
    private static final long SWEEP_MILLIS = 50;

    private static final int EVERY_OPERATION = -1;

    /** Guarded by the class's monitor. */
    private static @Nullable SharedSelector instance;

    private final Selector selector = Selector.open();

    /** Asks about one channel at a time, in the caller's thread. Guarded by its own monitor. */
    private final Selector probe = Selector.open();

    /** By channel, and then by operation. No inner collection is empty. */
    private final Map<SelectableChannel, Map<Integer, Set<Runnable>>> watches = new HashMap<>();

    /** Channels that the selector refused, most often because it still holds their last key. */
    private final Set<SelectableChannel> unregistered = new HashSet<>();

    /** How many calls are using it, and whether any has since the last look. Guarded by the class's monitor. */
    private int users;

    private boolean used;

    /** Taken, and not yet handed to the workers. Confined to the thread, as is the next. */
    private final Set<Runnable> due = new LinkedHashSet<>();

    private long lastSweep = System.nanoTime();

    private SharedSelector() throws IOException {}

    /** Tells, without waiting, whether the operation is ready or the channel closed. */
    public static boolean isReady(SelectableChannel channel, int operation) {
        SharedSelector shared = borrow();
        try {
            return shared.probe(channel, operation);
        } finally {
            shared.giveBack();
        }
    }

    /** Has the action, which must be a fresh object, run once the operation is ready or the channel closed. */
    public static Cancel watch(SelectableChannel channel, int operation, Runnable action) {
        SharedSelector shared = borrow();
        try {
            shared.add(channel, operation, action);
        } finally {
            shared.giveBack();
        }
        return () -> {
            boolean inTime = shared.remove(channel, operation, action);
            shared.awaitKeyDropped(channel);
            return inTime;
        };
    }

    private boolean probe(SelectableChannel channel, int operation) {
        synchronized (probe) {
            try {
                SelectionKey key = channel.register(probe, operation);
                try {
                    return probe.selectNow(ready -> {}) > 0 || !channel.isOpen();
                } finally {
                    key.cancel();
                    probe.selectNow();
                }
            } catch (ClosedChannelException | CancelledKeyException closed) {
                return true;
            } catch (IOException failure) {
                throw new UncheckedIOException("Could not ask whether " + channel + " is ready", failure);
            }
        }
    }

    private static synchronized SharedSelector borrow() {
        if (instance == null) {
            SharedSelector fresh;
            try {
                fresh = new SharedSelector();
            } catch (IOException failure) {
                throw new UncheckedIOException("Could not open a selector", failure);
            }
            SharedThreads.unstarted("parley-selector", fresh::run).start();
            instance = fresh;
        }
        instance.users++;
        instance.used = true;
        return instance;
    }

    private void giveBack() {
        synchronized (SharedSelector.class) {
            users--;
        }
    }

    private void awaitKeyDropped(SelectableChannel channel) {
        SelectionKey key = channel.keyFor(selector);
        while (key != null && !key.isValid() && channel.keyFor(selector) == key) {
            selector.wakeup();
            Thread.yield();
        }
    }

    private synchronized void add(SelectableChannel channel, int operation, Runnable action) {
        watches.computeIfAbsent(channel, any -> new HashMap<>())
                .computeIfAbsent(operation, any -> new LinkedHashSet<>())
                .add(action);
        update(channel);
        selector.wakeup();
    }

    private synchronized boolean remove(SelectableChannel channel, int operation, Runnable action) {
        Map<Integer, Set<Runnable>> byOperation = watches.get(channel);
        Set<Runnable> actions = byOperation == null ? null : byOperation.get(operation);
        if (byOperation == null || actions == null || !actions.remove(action)) {
            return false;
        }
        if (actions.isEmpty()) {
            byOperation.remove(operation);
            update(channel);
            selector.wakeup();
        }
        return true;
    }

    /** Brings a channel's key into line with its watches. */
    private void update(SelectableChannel channel) {
        int interests = 0;
        for (int operation : watches.getOrDefault(channel, Map.of()).keySet()) {
            interests |= operation;
        }
        unregistered.remove(channel);
        if (interests == 0) {
            watches.remove(channel);
            SelectionKey key = channel.keyFor(selector);
            if (key != null) {
                key.cancel();
            }
            return;
        }
        try {
            channel.register(selector, interests);
        } catch (CancelledKeyException | ClosedChannelException | IllegalBlockingModeException refused) {
            unregistered.add(channel);
        }
    }

    private void run() {
        for (boolean retired = false; !retired; ) {
            try {
                retired = selectOnce();
            } catch (OutOfMemoryError passing) {
                SharedThreads.pause();
            } catch (Throwable failure) {
                SharedThreads.report(failure);
                SharedThreads.pause();
            }
        }
        try {
            selector.close();
            probe.close();
        } catch (IOException failure) {
            SharedThreads.report(failure);
        }
    }

    /** Returns true once the selector is retired. */
    private boolean selectOnce() throws IOException {
        // With the flag set, no select would wait.
        Thread.interrupted();
        long timeout = timeoutMillis();
        long start = System.nanoTime();
        selector.select(timeout);
        boolean slept = System.nanoTime() - start >= timeout * 1_000_000 / 2;
        takeDue();
        if (!due.isEmpty()) {
            // Drops the keys of those that fire. A key that it finds ready is found again by the next select.
            selector.selectNow(ready -> {});
            for (Iterator<Runnable> actions = due.iterator(); actions.hasNext(); actions.remove()) {
                Workers.execute(actions.next());
            }
        }
        return slept && retireIfIdle();
    }

    private synchronized long timeoutMillis() {
        if (!unregistered.isEmpty()) {
            selector.wakeup();
        }
        return watches.isEmpty() ? SharedThreads.IDLE_MILLIS / 2 : SWEEP_MILLIS;
    }

    /** Returns true if nobody has used the selector since the last look, and nobody can from now on. */
    private boolean retireIfIdle() {
        synchronized (SharedSelector.class) {
            boolean idle = !used && users == 0 && watchesNothing();
            instance = idle ? null : this;
            used = false;
            return idle;
        }
    }

    private synchronized boolean watchesNothing() {
        return watches.isEmpty();
    }

    private synchronized void takeDue() {
        for (SelectionKey key : selector.selectedKeys()) {
            try {
                take(key.channel(), key.readyOps());
            } catch (CancelledKeyException ignored) {
                // Its watches have gone, or the sweep will find it closed.
            }
        }
        selector.selectedKeys().clear();
        for (SelectableChannel channel : List.copyOf(unregistered)) {
            take(channel, channel.isOpen() && !channel.isBlocking() ? 0 : EVERY_OPERATION);
        }
        long now = System.nanoTime();
        if (now - lastSweep >= SWEEP_MILLIS * 1_000_000 / 2) {
            lastSweep = now;
            watches.keySet().stream()
                    .filter(channel -> !channel.isOpen())
                    .toList()
                    .forEach(channel -> take(channel, EVERY_OPERATION));
        }
    }

    private void take(SelectableChannel channel, int ready) {
        Map<Integer, Set<Runnable>> byOperation = watches.get(channel);
        if (byOperation != null) {
            byOperation.forEach((operation, actions) -> due.addAll((operation & ready) == 0 ? Set.of() : actions));
            byOperation.keySet().removeIf(operation -> (operation & ready) != 0);
        }
        update(channel);
    }
}
