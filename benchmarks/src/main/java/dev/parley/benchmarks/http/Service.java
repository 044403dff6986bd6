package dev.parley.benchmarks.http;

import java.util.concurrent.Semaphore;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/**
 * A service of known capacity. Its requests share a few workers, a slice of time each in turn, as they would share
 * processors or database connections. The workers sleep, so they take no processor from the load.
 */
final class Service extends Handler.Abstract {
    static final int WORKERS = 8;
    static final int SLICE_MILLIS = 20;
    static final int MEAN_SLICES = 5;
    static final int HANG_MILLIS = 5_000;

    /** Requests a second. */
    static final int CAPACITY = WORKERS * 1_000 / (SLICE_MILLIS * MEAN_SLICES);

    private final Semaphore workers = new Semaphore(WORKERS, true);

    /** Set once, to make the backlog go away. */
    private volatile boolean over;

    /** The path is the number of slices; zero asks for one that hangs. */
    @Override
    public boolean handle(Request request, Response response, Callback callback) throws InterruptedException {
        int slices = Integer.parseInt(request.getHttpURI().getPath().substring(1));
        if (slices == 0) {
            work(HANG_MILLIS);
        }
        for (int i = 0; i < slices; i++) {
            work(SLICE_MILLIS);
        }
        callback.succeeded();
        return true;
    }

    @Override
    protected void doStop() {
        over = true;
    }

    private void work(int millis) throws InterruptedException {
        workers.acquire();
        try {
            if (!over) {
                Thread.sleep(millis);
            }
        } finally {
            workers.release();
        }
    }
}
