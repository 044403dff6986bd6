package dev.parley.handler.internal.schedule;

import dev.parley.handler.host.Coroutine;
import dev.parley.handler.host.Host;
import dev.parley.handler.host.Installed;
import dev.parley.handler.host.Waiting;
import dev.parley.handler.internal.wait.Abandonable;
import dev.parley.handler.internal.wait.Cancellation;
import dev.parley.handler.internal.wait.Failures;
import dev.parley.handler.internal.wait.ThreadRecord;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** One task of a {@link RunQueue}. */
public final class Job {
    public final String name;
    public final Coroutine coroutine;
    public final ThreadRecord record;

    /** What the job is parked in. Written by the job; a report may read it from any thread. */
    public volatile @Nullable Waiting waiting;

    /** The real time at which a virtual clock began to stand still for the current wait. Guarded by control. */
    @Nullable
    public Long outsideSince;

    Job(RunQueue queue, Installed under, String name, Runnable body) {
        this.name = name;
        this.coroutine = Host.create(under, name, new Abandonable() {
            @Override
            public void run() {
                queue.tasks.reap();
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
            if (!(failure instanceof CancellationException && record.isUnwinding())) {
                Failures.report(failure);
            }
        }
    }
}
