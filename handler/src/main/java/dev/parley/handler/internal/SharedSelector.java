package dev.parley.handler.internal;

import dev.parley.handler.Cancel;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.IllegalBlockingModeException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Watches every selectable channel from one daemon thread, which starts on first use.
 *
 * <p>Invariants:
 *
 * <ul>
 *   <li>The monitor guards the collections. Whoever removes a watch decides whether it fires; actions run outside.
 *   <li>A channel has a valid key only while it is watched, so its owner can close it or make it block again.
 *   <li>A watched channel's key has the interests of its watches, or else the channel is {@code unregistered} and the
 *       thread has been woken.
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

    /** Confined to the thread. */
    private long lastSweep = System.nanoTime();

    private SharedSelector() throws IOException {}

    /** Tells, without waiting, whether the operation is ready or the channel closed. */
    public static boolean isReady(SelectableChannel channel, int operation) {
        Selector probe = instance().probe;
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

    /** Runs the action, which must be a fresh object, once the operation is ready or the channel closed. */
    public static Cancel watch(SelectableChannel channel, int operation, Runnable action) {
        SharedSelector shared = instance();
        shared.add(channel, operation, action);
        return () -> shared.remove(channel, operation, action);
    }

    private static synchronized SharedSelector instance() {
        if (instance == null) {
            SharedSelector fresh;
            try {
                fresh = new SharedSelector();
            } catch (IOException failure) {
                throw new UncheckedIOException("Could not open a selector", failure);
            }
            SystemEnvironment.daemon("parley-selector").newThread(fresh::run).start();
            instance = fresh;
        }
        return instance;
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
        while (true) {
            try {
                // An action may have left the flag set, and then no select would wait.
                Thread.interrupted();
                selector.select(timeoutMillis());
                takeDue().forEach(Failures::runReporting);
            } catch (Throwable failure) {
                Failures.report(failure);
            }
        }
    }

    private synchronized long timeoutMillis() {
        if (!unregistered.isEmpty()) {
            selector.wakeup();
        }
        return watches.isEmpty() ? 0 : SWEEP_MILLIS;
    }

    private synchronized List<Runnable> takeDue() {
        List<Runnable> due = new ArrayList<>();
        for (SelectionKey key : selector.selectedKeys()) {
            try {
                take(key.channel(), key.readyOps(), due);
            } catch (CancelledKeyException ignored) {
                // Its watches have gone, or the sweep will find it closed.
            }
        }
        selector.selectedKeys().clear();
        for (SelectableChannel channel : List.copyOf(unregistered)) {
            take(channel, channel.isOpen() && !channel.isBlocking() ? 0 : EVERY_OPERATION, due);
        }
        long now = System.nanoTime();
        if (now - lastSweep >= SWEEP_MILLIS * 1_000_000 / 2) {
            lastSweep = now;
            watches.keySet().stream()
                    .filter(channel -> !channel.isOpen())
                    .toList()
                    .forEach(channel -> take(channel, EVERY_OPERATION, due));
        }
        return due;
    }

    private void take(SelectableChannel channel, int ready, List<Runnable> due) {
        Map<Integer, Set<Runnable>> byOperation = watches.get(channel);
        if (byOperation != null) {
            byOperation.forEach((operation, actions) -> due.addAll((operation & ready) == 0 ? Set.of() : actions));
            byOperation.keySet().removeIf(operation -> (operation & ready) != 0);
        }
        update(channel);
    }
}
