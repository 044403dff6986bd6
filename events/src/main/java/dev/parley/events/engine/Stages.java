package dev.parley.events.engine;

import dev.parley.events.Event;
import java.lang.ref.WeakReference;
import java.util.Collections;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;

/**
 * Turns completion stages into events.
 *
 * <p>Invariant: a stage cannot drop a dependent, so one that is not complete gets a single dependent, a latch, which
 * every sync on it shares. The stage keeps its latch alive, and the table keeps neither.
 */
public final class Stages {
    private static final Map<CompletionStage<?>, WeakReference<Latch<Object>>> PENDING =
            Collections.synchronizedMap(new WeakHashMap<>());

    private Stages() {}

    /** Makes the event for a stage. */
    public static <T> Event<T> event(CompletionStage<? extends T> stage) {
        return new Guard<>("future", () -> latchOf(stage));
    }

    private static Latch<Object> latchOf(CompletionStage<?> stage) {
        Latch<Object> latch = new Latch<>("future") {
            @Override
            public boolean external() {
                return true;
            }
        };
        if (!isDone(stage)) {
            synchronized (PENDING) {
                WeakReference<Latch<Object>> reference = PENDING.get(stage);
                Latch<Object> shared = reference == null ? null : reference.get();
                if (shared != null) {
                    return shared;
                }
                PENDING.put(stage, new WeakReference<>(latch));
            }
        }
        stage.whenComplete((value, failure) -> {
            if (failure == null) {
                latch.set(value);
            } else {
                Throwable cause = failure instanceof CompletionException ? failure.getCause() : null;
                latch.fail(cause == null ? failure : cause);
            }
        });
        return latch;
    }

    /** A done future's dependents may not have run yet, so its shared latch could still look unset. */
    private static boolean isDone(CompletionStage<?> stage) {
        try {
            return stage instanceof Future<?> future && future.isDone();
        } catch (UnsupportedOperationException minimalStage) {
            return false;
        }
    }
}
