package dev.parley.benchmarks.adaptive;

import dev.parley.handler.Cancel;
import java.util.Comparator;
import java.util.PriorityQueue;

/** Workers that the requests inside share equally, and that lose a little to crowding. */
final class Backend {
    /** What each doubling of the crowd beyond the workers costs in throughput. */
    private static final double CROWDING = 0.05;

    private final VirtualTime clock;
    private final PriorityQueue<Job> jobs = new PriorityQueue<>(Comparator.comparingDouble(Job::doneAt));
    private double workers;

    /** The work that a request would have had done by now, had it been inside from the start. */
    private double progress;

    private double speed;
    private long updated;
    private Cancel timer = () -> true;

    private record Job(double doneAt, Runnable done) {}

    Backend(VirtualTime clock) {
        this.clock = clock;
    }

    void setWorkers(double count) {
        advance();
        workers = count;
        plan();
    }

    void submit(double workNanos, Runnable done) {
        advance();
        jobs.add(new Job(progress + workNanos, done));
        plan();
    }

    private void advance() {
        progress += speed * (clock.nanoTime() - updated);
        updated = clock.nanoTime();
    }

    private void plan() {
        timer.tryCancel();
        double crowd = Math.max(1, jobs.size() / workers);
        speed = workers == 0 ? 0 : 1 / (crowd * (1 + CROWDING * Math.log(crowd) / Math.log(2)));
        if (!jobs.isEmpty() && speed > 0) {
            timer = clock.schedule((long) ((jobs.peek().doneAt - progress) / speed), this::finish);
        }
    }

    private void finish() {
        advance();
        Job job = jobs.remove();
        plan();
        job.done.run();
    }
}
