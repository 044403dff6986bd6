package dev.parley.handler.internal;

import dev.parley.handler.host.Coroutine;
import dev.parley.handler.host.Host;
import dev.parley.handler.host.Installed;
import dev.parley.handler.host.Waiting;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** One task of a {@link RunQueue}. */
public final class Job {
    final String name;
    final Coroutine coroutine;
    final ThreadRecord record;

    /** What the job is parked in. Written by the job; a report may read it from any thread. */
    volatile @Nullable Waiting waiting;

    /** The real time at which a virtual clock began to stand still for the current wait. Guarded by control. */
    @Nullable
    Long outsideSince;

    Job(RunQueue queue, Installed under, String name, Runnable body) {
        this.name = name;
        this.coroutine = Host.create(under, name, new Abandonable() {
            @Override
            public void run() {
                queue.roster.reap();
                record.cancelState().runs(record.cancelState());
                perform(body);
                queue.finish(Job.this);
            }

            @Override
            public void abandon() {
                queue.forget(Job.this);
                if (body instanceof Abandonable task) {
                    task.abandon();
                }
            }
        });
        this.record = (ThreadRecord) coroutine.strand();
    }

    /** Tells whether the job has ended. */
    public boolean done() {
        return coroutine.done();
    }

    /** Interrupts the job, and makes its later waits throw too. */
    public void cancel() {
        Cancellation.cancel(record.cancelState());
    }

    private void perform(Runnable body) {
        try {
            body.run();
        } catch (Throwable failure) {
            if (!(failure instanceof CancellationException && record.isDoomed())) {
                Failures.report(failure);
            }
        }
    }
}
