package dev.parley.benchmarks.adaptive;

import dev.parley.handler.Cancel;
import dev.parley.handler.Environment;
import dev.parley.handler.host.Handler;
import dev.parley.handler.host.Waiting;
import java.util.PriorityQueue;

/** A clock and its timers, on one thread. Nothing parks under it. */
final class VirtualTime implements Handler, Environment {
    private final PriorityQueue<Timer> timers = new PriorityQueue<>();
    private long now;
    private long set;

    private static final class Timer implements Cancel, Comparable<Timer> {
        private final long due;
        private final long serial;
        private Runnable action;

        Timer(long due, long serial, Runnable action) {
            this.due = due;
            this.serial = serial;
            this.action = action;
        }

        @Override
        public boolean tryCancel() {
            boolean inTime = action != null;
            action = null;
            return inTime;
        }

        @Override
        public int compareTo(Timer other) {
            return due != other.due ? Long.compare(due, other.due) : Long.compare(serial, other.serial);
        }
    }

    void runUntil(long end) {
        while (!timers.isEmpty() && timers.peek().due <= end) {
            Timer timer = timers.poll();
            Runnable action = timer.action;
            now = timer.due;
            if (timer.tryCancel()) {
                action.run();
            }
        }
        now = end;
    }

    @Override
    public Cancel schedule(long delayNanos, Runnable action) {
        Timer timer = new Timer(now + Math.clamp(delayNanos, 0, Long.MAX_VALUE - now), set++, action);
        timers.add(timer);
        return timer;
    }

    @Override
    public long nanoTime() {
        return now;
    }

    @Override
    public Environment environment(Environment displaced) {
        return this;
    }

    @Override
    public void start(String name, Runnable body) {
        throw new UnsupportedOperationException("A scene has no tasks");
    }

    @Override
    public int nextInt(int bound) {
        return 0;
    }

    @Override
    public void park(Waiting waiting, Runnable cleanup) {
        throw new UnsupportedOperationException("Nothing parks in a scene");
    }
}
