package dev.parley.limit.serving;

import static dev.parley.limit.OverLimit.KILL_NEW;
import static dev.parley.limit.OverLimit.KILL_OLD;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchIOException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.parley.events.ThrowingConsumer;
import dev.parley.events.Ticker;
import dev.parley.limit.Limiter;
import dev.parley.limit.OverLimit;
import dev.parley.limit.serving.Application.Visit;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What every adapter promises. */
public abstract class AdapterContract extends ServerFixture {
    /** How long a stopped request keeps its place for async work that does not let go. */
    protected static final Duration GRACE = Duration.ofSeconds(1);

    /** Whether {@link #startServer} is to answer refusals with a 429 that has the reason in {@code X-Reason}. */
    protected boolean ownRefusal;

    /** Tells, while one request holds a place, whether the waiters have joined the queue; they are counted sooner. */
    protected abstract boolean waitersAreInLine();

    /** Tells whether the server reports a client that leaves while its request is idle. */
    protected boolean reportsDisconnection() {
        return false;
    }

    /** Tells whether the adapter can see async work let go of a request that has been stopped. */
    protected boolean seesAsyncWorkEnd() {
        return true;
    }

    @Test
    void waitersThatTimeOutLeaveTheCapacityAsItWas() throws Exception {
        start(Limiter.builder(8).maxWait(Duration.ofMillis(50)));
        List<Visit> holders = hold(8);
        for (var waiter : send(8, "/quick")) {
            assertTurnedAway(waiter);
        }
        holders.forEach(Visit::release);
        awaitCounts(0, 0);

        hold(8);
        assertTurnedAway(send("/quick"));
    }

    @Test
    void noFailureLeaksAPlace() throws Exception {
        start(Limiter.builder(5));
        for (String path : List.of("/throw", "/error")) {
            for (var response : send(50, path)) {
                application.next();
                assertThat(response.handle((answer, dropped) -> answer == null || answer.statusCode() == 500)
                                .get())
                        .isTrue();
            }
        }
        for (String path : List.of("/hold", "/async")) {
            for (int i = 0; i < 50; i++) {
                var response = send(path);
                Visit visit = application.next();
                response.cancel(true);
                visit.release();
                if (path.equals("/async")) {
                    respondIfPossible(visit);
                }
            }
        }
        awaitCounts(0, 0);
        assertThat(limiter.stats().admitted()).isEqualTo(200);
    }

    @Test
    void aResponseFinishedTwiceFreesOnePlace() throws Exception {
        start(Limiter.builder(2).overLimit(KILL_NEW));
        var response = send("/async");
        Visit visit = application.next();
        visit.call.respond("done");
        assertDone(response);
        try {
            visit.call.finish();
        } catch (IOException | IllegalStateException expected) {
            // Some servers object.
        }
        awaitCounts(0, 0);

        hold(2);
        assertTurnedAway(send("/quick"));
    }

    @Test
    void oneOfManyRacersTakesTheLastPlace() throws Exception {
        start(Limiter.builder(10).overLimit(KILL_NEW));
        hold(9);
        var racers = send(32, "/hold");
        Visit winner = application.next();
        eventually(() -> racers.stream().filter(CompletableFuture::isDone).count() == 31);
        winner.release();

        assertThat(racers.stream().map(racer -> racer.join().statusCode()))
                .containsOnlyOnce(200)
                .containsOnly(200, 503);
    }

    @Test
    void waitersEnterInOrderOfArrival() throws Exception {
        start(Limiter.builder(1));
        Visit first = hold(1).getFirst();
        List<String> order = new ArrayList<>(List.of("/hold"));
        List<CompletableFuture<HttpResponse<String>>> responses = new ArrayList<>();
        for (int i = 1; i <= 10; i++) {
            order.add("/quick/" + i);
            responses.add(send(order.getLast()));
            awaitCounts(1, i);
            eventually(this::waitersAreInLine);
        }
        first.release();

        for (var response : responses) {
            assertDone(response);
        }
        assertThat(application.paths()).isEqualTo(order);
    }

    @Test
    void aPlaceIsHeldUntilAnAsyncResponseIsComplete() throws Exception {
        start(Limiter.builder(2));
        var responses = send(10, "/async");
        for (int left = 10; left > 0; left -= 2) {
            List<Visit> open = List.of(application.next(), application.next());
            for (Visit visit : open) {
                visit.call.write("do");
            }
            awaitCounts(2, left - 2);
            assertThat(application.paths()).hasSize(12 - left);
            for (Visit visit : open) {
                visit.call.respond("ne");
            }
        }
        for (var response : responses) {
            assertDone(response);
        }
        awaitCounts(0, 0);
    }

    @Test
    void waitersWhoseClientsLeaveNeverRun() throws Exception {
        start(reportsDisconnection() ? Limiter.builder(1) : Limiter.builder(1).maxWait(Duration.ofMillis(200)));
        Visit holder = hold(1).getFirst();
        var waiters = send(20, "/quick");
        eventually(() -> limiter.stats().waiting() + limiter.stats().rejected() >= 20);
        waiters.forEach(waiter -> waiter.cancel(true));
        awaitCounts(1, 0);
        holder.release();

        awaitCounts(0, 0);
        assertThat(application.paths()).containsExactly("/hold");
    }

    @Test
    @Timeout(180) // Thousands of real requests.
    void arrivalsPastTheQueueAreRefusedAtOnce() throws Exception {
        start(Limiter.builder(10).maxWaiting(100));
        List<Visit> holders = hold(10);
        var waiters = send(100, "/quick");
        awaitCounts(10, 100);
        for (int i = 0; i < 9_890; i++) {
            assertThat(status("/quick")).isEqualTo(503);
        }
        holders.forEach(Visit::release);

        for (var waiter : waiters) {
            assertDone(waiter);
        }
        assertThat(limiter.stats().rejected()).isEqualTo(9_890);
    }

    @Test
    void resizingTakesEffectOnTheBacklog() throws Exception {
        start(Limiter.builder(10));
        List<Visit> holders = hold(10);
        limiter.resize(2);
        send(10, "/hold");
        awaitCounts(10, 10);
        holders.forEach(Visit::release);
        awaitCounts(2, 8);
        assertThat(holders).allMatch(holder -> holder.interrupts.get() == 0);

        limiter.resize(10);
        awaitCounts(10, 0);
        eventually(() -> application.paths().size() == 20);
    }

    @ParameterizedTest
    @ValueSource(strings = {"/hold", "/swallow"})
    void theOldestIsEvictedAndToldOnce(String path) throws Exception {
        start(Limiter.builder(2).overLimit(KILL_OLD));
        var oldest = send(path);
        Visit victim = application.next();
        var second = send("/hold");
        Visit bystander = application.next();

        assertDone(send("/quick"));
        assertTurnedAway(oldest);
        bystander.release();
        assertDone(second);
        assertThat(victim.interrupts).hasValue(1);
        assertThat(bystander.interrupts).hasValue(0);
        awaitCounts(0, 0);
    }

    @Test
    void aVictimThatIgnoresItsInterruptKeepsItsPlaceUntilItLeaves() throws Exception {
        start(Limiter.builder(1).overLimit(KILL_OLD).maxWaiting(1));
        send("/stubborn");
        Visit victim = application.next();
        var newcomer = send("/quick/newcomer");
        eventually(() -> victim.interrupts.get() == 1);
        awaitCounts(1, 1);
        assertTurnedAway(send("/quick/refused"));
        assertThat(application.paths()).containsExactly("/stubborn");
        victim.release();

        assertDone(newcomer);
        assertThat(application.paths()).containsExactly("/stubborn", "/quick/newcomer");
        assertThat(victim.interrupts).hasValue(1);
    }

    @Test
    void aRequestThatHadToWaitCanBeEvictedToo() throws Exception {
        start(Limiter.builder(1).overLimit(KILL_OLD));
        var previous = send("/hold");
        application.next();
        for (int i = 0; i < 10; i++) {
            var next = send("/hold");
            application.next();
            assertTurnedAway(previous);
            previous = next;
        }
    }

    @Test
    void anAsyncRequestIsEvictedAndItsLateAnswerGoesNowhere() throws Exception {
        start(Limiter.builder(1).overLimit(KILL_OLD));
        var evicted = send("/async");
        Visit victim = application.next();
        long start = System.nanoTime();
        var newcomer = send("/hold");
        assertTurnedAway(evicted);
        Visit holder = application.next();
        if (seesAsyncWorkEnd()) {
            assertThat(since(start)).as("the victim's hold on its place").isGreaterThanOrEqualTo(GRACE);
        }

        respondIfPossible(victim);
        awaitCounts(1, 0);
        holder.release();
        assertDone(newcomer);
        awaitCounts(0, 0);
    }

    @Test
    void asyncVictimsThatLetGoFreeTheirPlacesWithoutWaitingOutTheGrace() throws Exception {
        assumeTrue(seesAsyncWorkEnd());
        start(Limiter.builder(1).overLimit(KILL_OLD));
        int victims = 10;
        for (var letGo : List.<ThrowingConsumer<Call, IOException>>of(call -> call.write("late"), Call::finish)) {
            long start = System.nanoTime();
            for (int i = 0; i < victims; i++) {
                var evicted = send("/async");
                Visit victim = application.next();
                var newcomer = send("/quick");
                assertTurnedAway(evicted);
                catchIOException(() -> letGo.accept(victim.call));
                assertDone(newcomer);
                application.next();
                awaitCounts(0, 0);
            }
            assertThat(since(start)).isLessThan(GRACE.multipliedBy(victims));
        }
    }

    @Test
    void anEvictedStreamIsCutOffAndDoesNotPassForComplete() throws Exception {
        start(Limiter.builder(1).overLimit(KILL_OLD));
        var stream = send("/stream");
        application.next();

        assertDone(send("/quick"));
        assertThatThrownBy(stream::get).hasCauseInstanceOf(IOException.class);
        awaitCounts(0, 0);
    }

    @Test
    void anEvictedAsyncStreamIsCutOffToo() throws Exception {
        start(Limiter.builder(1).overLimit(KILL_OLD));
        var stream = send("/async");
        Visit victim = application.next();
        victim.call.write("part ");

        var newcomer = send("/quick");
        assertThatThrownBy(stream::get).hasCauseInstanceOf(IOException.class);
        if (seesAsyncWorkEnd()) {
            respondIfPossible(victim);
        }
        assertDone(newcomer);
        awaitCounts(0, 0);
    }

    @Test
    void aWaitersBodyIsIntact() throws Exception {
        start(Limiter.builder(1).onOwnThread());
        Visit holder = hold(1).getFirst();
        var waiter = send("/echo", "done");
        awaitCounts(1, 1);
        holder.release();
        assertDone(waiter);
    }

    @Test
    void closingRefusesWaitersAndLetsHoldersFinish() throws Exception {
        start(Limiter.builder(1));
        var held = send("/hold");
        Visit holder = application.next();
        var waiter = send("/quick");
        awaitCounts(1, 1);
        limiter.close();

        assertTurnedAway(waiter);
        assertTurnedAway(send("/quick"));
        holder.release();
        assertDone(held);
    }

    @Test
    void theAnswerCanBeReplaced() throws Exception {
        ownRefusal = true;
        start(Limiter.builder(1).overLimit(KILL_OLD));
        var evicted = send("/hold");
        application.next();
        assertDone(send("/quick"));
        limiter.close();

        assertThat(List.of(evicted.get(), send("/quick").get()))
                .extracting(response -> response.statusCode() + " "
                        + response.headers().firstValue("X-Reason").orElseThrow())
                .containsExactly("429 EVICTED", "429 CLOSED");
    }

    protected static Duration since(long start) {
        return Duration.ofNanos(System.nanoTime() - start);
    }

    private static void respondIfPossible(Visit visit) {
        try {
            visit.call.respond("done");
        } catch (IOException | IllegalStateException expected) {
            // The request has ended.
        }
    }

    @Test
    void anInnerLimitersEvictionLeavesTheRequestsOwnInterruptAlone() throws Exception {
        start(Limiter.builder(1).overLimit(OverLimit.KILL_OLD));
        send("/nested");
        Visit victim = application.next();
        var innerNewcomer = application.inner.acquireAsync();
        eventually(() -> victim.thread.isInterrupted());
        var newcomer = send("/quick");
        eventually(() -> limiter.stats().evicted() == 1);
        victim.release();
        assertDone(newcomer);
        assertThat(victim.interrupts).hasValue(1);
        innerNewcomer.get().close();
    }

    @Test
    void onceTheQueueHasKeptGrowingANewcomerGoesBeforeThoseWhoMayHaveLeft() throws Exception {
        start(Limiter.builder(1));
        Visit holder = hold(1).getFirst();
        List<CompletableFuture<HttpResponse<String>>> responses = new ArrayList<>();
        Ticker arrivals = Ticker.every(Duration.ofMillis(20));
        while (responses.size() < 60) {
            arrivals.event().sync();
            responses.add(send("/quick/" + responses.size()));
            awaitCounts(1, responses.size());
        }
        holder.release();
        for (var response : responses) {
            assertDone(response);
        }
        assertThat(application.paths().get(1)).isNotEqualTo("/quick/0");
    }
}
