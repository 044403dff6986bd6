package dev.parley.events.internal.future;

import dev.parley.events.Event;
import dev.parley.events.internal.plan.Guard;
import dev.parley.events.internal.primitive.Latch;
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
 * <p>Invariant: a stage cannot drop a dependent, so one that is not complete gets a latch that every later sync on it
 * shares; only threads that race to be first add one each. A latch is shared only once it depends on its stage. The
 * stage keeps its latch alive, and the table keeps neither.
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
        WeakReference<Latch<Object>> reference = isDone(stage) ? null : PENDING.get(stage);
        Latch<Object> shared = reference == null ? null : reference.get();
        if (shared != null) {
            return shared;
        }
        Latch<Object> latch = new Latch<>("future") {
            @Override
            public boolean external() {
                return true;
            }
        };
        stage.whenComplete((value, failure) -> {
            if (failure == null) {
                latch.set(value);
            } else {
                Throwable cause = failure instanceof CompletionException ? failure.getCause() : null;
                latch.fail(cause == null ? failure : cause);
            }
        });
        if (!latch.isSet()) {
            PENDING.put(stage, new WeakReference<>(latch));
        }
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
