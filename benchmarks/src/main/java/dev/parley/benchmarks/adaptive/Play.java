package dev.parley.benchmarks.adaptive;

import dev.parley.benchmarks.adaptive.Conditions.Health;
import dev.parley.benchmarks.adaptive.Contender.Gate;
import dev.parley.handler.Cancel;
import dev.parley.handler.host.Host;
import dev.parley.handler.host.Installed;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;

/** One scene, against one contender, with the sizes and the arrivals that a seed draws. */
final class Play {
    /** A client gives up, unseen, after so many times its request's kind usually takes. */
    private static final int PATIENCE = 20;

    private static final int SLOW = 30;
    private static final double SPREAD = 0.6;
    private static final double SHORTEST_NANOS = 1e6;
    private static final double LONGEST_NANOS = 2e9;

    private final Scene scene;
    private final SplittableRandom random;
    private final VirtualTime clock = new VirtualTime();
    private final Backend backend = new Backend(clock);
    private final List<Gate> gates = new ArrayList<>();
    private final int workers;
    private final long serviceNanos;
    private Conditions now;
    private double offered;
    private double served;
    private double latency;
    private double unloaded;

    /**
     * How it went.
     *
     * @param goodput the work that was answered in time, as a share of what was possible
     * @param latency the time that those answers took, as a multiple of their unloaded time
     * @param limits the limit after each service time
     * @param capacities the workers at those times
     */
    record Result(int workers, long serviceNanos, double goodput, double latency, int[] limits, int[] capacities) {}

    private record Request(double work, long patience, boolean measured) {}

    Play(Scene scene, long seed) {
        this.scene = scene;
        random = new SplittableRandom(seed * 1_000 + scene.ordinal());
        workers = (int) Math.round(between(scene.fewestWorkers(), scene.mostWorkers()));
        serviceNanos = (long) between(SHORTEST_NANOS, LONGEST_NANOS);
    }

    Result against(Contender contender) {
        int[] limits = new int[Scene.LENGTH];
        int[] capacities = new int[Scene.LENGTH];
        double possible = 0;
        double backlog = 0;
        try (Installed host = Host.install(clock)) {
            for (int i = 0; i < scene.limiters(); i++) {
                gates.add(contender.open(clock));
            }
            for (int time = -scene.prelude(); time < Scene.LENGTH; time++) {
                now = scene.conditions.apply(time);
                int capacity = (int) Math.round(workers * now.workers());
                backend.setWorkers(capacity);
                offered = 0;
                playOneServiceTime(time >= 0);
                if (time >= 0) {
                    // What a perfect limiter would do: keep the workers busy, and queue as much as can still be in
                    // time.
                    double room = (double) capacity * serviceNanos;
                    backlog += now.health() == Health.WELL ? offered : 0;
                    possible += Math.min(backlog, room);
                    backlog = Math.clamp(
                            backlog - room,
                            0,
                            (double) PATIENCE * workers * serviceNanos * Math.max(now.workers(), 0.25));
                    limits[time] = gates.stream()
                            .mapToInt(gate -> gate.limit().getAsInt())
                            .sum();
                    capacities[time] = capacity;
                }
            }
            clock.runUntil(clock.nanoTime() + (long) PATIENCE * SLOW * serviceNanos);
        }
        return new Result(
                workers, serviceNanos, Math.min(1, served / possible), latency / unloaded, limits, capacities);
    }

    private void playOneServiceTime(boolean measured) {
        long end = clock.nanoTime() + serviceNanos;
        double gap = serviceNanos / (workers * now.load());
        for (double at = clock.nanoTime() + gap * random.nextExponential();
                at < end;
                at += gap * random.nextExponential()) {
            clock.runUntil((long) at);
            double usual = serviceNanos
                    * now.slowdown()
                    / (1 + scene.slowShare() * (SLOW - 1))
                    * (random.nextDouble() < scene.slowShare() ? SLOW : 1);
            double work = usual * Math.exp(SPREAD * random.nextGaussian() - SPREAD * SPREAD / 2);
            offered += work;
            send(new Request(work, (long) (PATIENCE * usual), measured), gates.get(random.nextInt(gates.size())), 1);
        }
        clock.runUntil(end);
    }

    /** A client with tries left makes the next after a refusal, or on giving up. Each is timed by itself. */
    private void send(Request request, Gate gate, int attempt) {
        long asked = clock.nanoTime();
        Runnable again = () -> send(request, gate, attempt + 1);
        Cancel givingUp = attempt < scene.tries() ? clock.schedule(request.patience, again) : () -> false;
        gate.entrance().enter(ended -> serve(request, asked, givingUp, ended), () -> {
            if (givingUp.tryCancel()) {
                clock.schedule(serviceNanos, again);
            }
        });
    }

    private void serve(Request request, long asked, Cancel givingUp, Consumer<Boolean> ended) {
        switch (now.health()) {
            case HANGING -> clock.schedule(PATIENCE * serviceNanos, () -> ended.accept(true));
            // The caller does not know that this is a failure, and so does not say that it was dropped.
            case FAILING -> clock.schedule(serviceNanos / 100, () -> ended.accept(false));
            case WELL ->
                backend.submit(request.work, () -> {
                    givingUp.tryCancel();
                    if (request.measured && clock.nanoTime() - asked < request.patience) {
                        served += request.work;
                        latency += clock.nanoTime() - asked;
                        unloaded += request.work;
                    }
                    ended.accept(false);
                });
        }
    }

    /** Draws evenly on a logarithmic scale. */
    private double between(double low, double high) {
        return low * Math.pow(high / low, random.nextDouble());
    }
}
