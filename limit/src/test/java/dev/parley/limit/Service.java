package dev.parley.limit;

import dev.parley.events.Event;
import dev.parley.handler.host.TestHost;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;

/** Work on virtual time, which slows in proportion once more runs at once than there are workers. */
final class Service {
    int workers;
    Duration work;
    boolean timesOut;
    private int running;

    Service(int workers, Duration work) {
        this.workers = workers;
        this.work = work;
    }

    /** Sends a request, and gives how long its answer took. */
    CompletableFuture<Duration> request(Lane lane) {
        Duration asked = TestHost.now();
        return lane.acquireEvent()
                .then(permit -> Event.timeout(
                                work.multipliedBy(Math.max(++running, workers)).dividedBy(workers))
                        .wrap(done -> {
                            running--;
                            if (timesOut) {
                                permit.dropped();
                            }
                            permit.close();
                            return TestHost.now().minus(asked);
                        }))
                .syncAsync();
    }

    static double shareServed(List<? extends CompletableFuture<?>> answers) {
        return answers.stream()
                        .filter(answer -> answer.state() == Future.State.SUCCESS)
                        .count()
                / (double) answers.size();
    }
}
