package dev.parley.events.flow;

import static dev.parley.events.Unit.UNIT;

import dev.parley.events.ChannelClosedException;
import dev.parley.events.Event;
import dev.parley.events.Receiver;
import dev.parley.events.Unit;
import dev.parley.events.sync.MVar;
import dev.parley.handler.ContextHook;
import dev.parley.handler.Suspension;
import dev.parley.handler.internal.wait.Abandonable;
import dev.parley.handler.internal.wait.Failures;
import io.vavr.control.Option;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * A task that receives from a channel on behalf of one subscriber.
 *
 * <p>Invariants: the task starts after {@code onSubscribe} has returned, and makes every later signal, so signals never
 * overlap or nest. Whoever changes what it should do next fills {@code stirred} afterwards.
 *
 * @param <T> the values
 */
final class Pump<T> implements Flow.Subscription, Abandonable {
    private final Receiver<? extends T> source;
    private final Runnable release;
    private final Executor context = ContextHook.capture();
    private final AtomicLong demand = new AtomicLong();
    private final MVar<Unit> stirred = MVar.empty("demand");
    private final Event<Option<T>> valueOrStir;

    /** Cleared by a cancel or the end, so that a subscription which is kept does not keep its subscriber. */
    private volatile Flow.@Nullable Subscriber<? super T> subscriber;

    /** Written by a request that breaks the rules. */
    private volatile @Nullable IllegalArgumentException badRequest;

    /** Confined to the task. */
    private boolean drained;

    Pump(Receiver<? extends T> source, Flow.Subscriber<? super T> subscriber, Runnable release) {
        this.source = source;
        this.subscriber = subscriber;
        this.release = release;
        valueOrStir = Event.prioritize(
                stirred.takeEvent().as(Option.none()), source.receiveEvent().wrap(Option::some));
    }

    void start() {
        Flow.Subscriber<? super T> target = subscriber;
        try {
            if (target != null) {
                target.onSubscribe(this);
            }
            Suspension.environment().start("publisher of " + source, this);
        } catch (Throwable thrown) {
            end(thrown);
        }
    }

    @Override
    public void request(long count) {
        if (count <= 0) {
            badRequest = new IllegalArgumentException("request: the count is " + count
                    + ", but Reactive Streams rule 3.9 forbids a non-positive request");
            stirred.tryPut(UNIT);
        } else if (demand.getAndAccumulate(count, Pump::saturatedSum) == 0) {
            stirred.tryPut(UNIT);
        }
    }

    @Override
    public void cancel() {
        subscriber = null;
        release.run();
        stirred.tryPut(UNIT);
    }

    @Override
    public void run() {
        context.execute(this::pump);
    }

    private void pump() {
        for (Flow.Subscriber<? super T> target = subscriber; target != null; target = subscriber) {
            Option<? extends T> value;
            try {
                value = next();
            } catch (ChannelClosedException closed) {
                end(closed.getCause());
                return;
            } catch (InterruptedException | RuntimeException failure) {
                end(failure);
                return;
            }
            if (value.isDefined()) {
                demand.decrementAndGet();
                deliver(target, value.get());
            }
        }
    }

    @Override
    public void abandon() {
        end(new CancellationException("The publisher of " + source + " was cancelled by its host, which is closing"));
    }

    /** Gives a value for which there is demand, or none when it is time to look again. */
    private Option<? extends T> next() throws InterruptedException {
        IllegalArgumentException refusal = badRequest;
        if (refusal != null) {
            throw refusal;
        }
        // A channel that is closed and empty stays so, and says which way it ended by throwing.
        if (demand.get() > 0 || drained) {
            Option<? extends T> value = source.tryReceive();
            return value.isDefined() ? value : valueOrStir.sync();
        }
        drained = Event.select(
                stirred.takeEvent().as(false), source.drainedEvent().as(true));
        return Option.none();
    }

    private void deliver(Flow.Subscriber<? super T> target, T value) {
        try {
            target.onNext(value);
        } catch (Throwable brokenSubscriber) {
            cancel();
            Failures.report(brokenSubscriber);
        }
    }

    private void end(@Nullable Throwable failure) {
        Flow.Subscriber<? super T> target = subscriber;
        subscriber = null;
        release.run();
        if (target != null) {
            Failures.runReporting(failure == null ? target::onComplete : () -> target.onError(failure));
        }
    }

    private static long saturatedSum(long a, long b) {
        return a + b < 0 ? Long.MAX_VALUE : a + b;
    }
}
