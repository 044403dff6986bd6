package dev.parley.events;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.events.fixture.Uncaught;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** What the queue promises to a user's own primitive. The toolkit's tests cover it through the built-in ones. */
@ExtendWith(Uncaught.class)
class OfferQueueTest {
    private final OfferLock lock = new OfferLock();
    private int stock;
    private final OfferQueue<Integer, Integer> divide = new OfferQueue<>(lock, "divide", any -> stock > 0, by -> {
        int share = 12 / by;
        stock--;
        return share;
    });

    private void change(Runnable change) {
        lock.lock();
        try {
            change.run();
            divide.signal();
        } finally {
            lock.unlock();
        }
    }

    @Test
    void waitersAreClaimedInOrderUnderTheLockAndCompletedAfterIt() {
        List<CompletableFuture<Integer>> waiters =
                Stream.of(1, 2, 3, 4).map(by -> divide.event(by).syncAsync()).toList();
        waiters.getFirst().cancel(false);
        change(() -> {
            stock = 2;
            divide.signal();
            assertThat(List.of(lock.serve(), divide.size())).containsExactly(2, 1);
            assertThat(waiters.get(1)).isNotDone();
        });
        assertThat(waiters.subList(1, 4)).map(waiter -> waiter.getNow(0)).containsExactly(6, 4, 0);
    }

    @Test
    void anOperationThatThrowsFailsOnlyItsOwnSync() {
        CompletableFuture<Integer> bad = divide.event(0).syncAsync();
        CompletableFuture<Integer> good = divide.event(1).syncAsync();
        change(() -> stock = 1);
        assertThat(bad.exceptionNow()).isInstanceOf(ArithmeticException.class);
        assertThat(good).isCompletedWithValue(12);
    }

    @Test
    void anEndAnswersOnlyWhatWouldWait() throws Exception {
        CompletableFuture<Integer> waiting = divide.event(1).syncAsync();
        change(() -> divide.end(-1));
        change(() -> stock = 1);
        assertThat(List.of(waiting.resultNow(), divide.perform(2), divide.perform(2)))
                .containsExactly(-1, 6, -1);

        change(() -> divide.fail(() -> new IllegalStateException("sold out")));
        assertThat(divide.poll(1)).as("the first end stands").containsExactly(-1);
    }

    @Test
    void anOfferThatIsNotReadyHoldsUpThoseBehindItUntilItLeaves() {
        OfferQueue<Integer, Integer> take =
                new OfferQueue<>(lock, "take", units -> stock >= units, units -> stock -= units);
        change(() -> stock = 2);
        CompletableFuture<Integer> three = take.event(3).syncAsync();
        CompletableFuture<Integer> one = take.event(1).syncAsync();
        assertThat(take.poll(1)).isEmpty();
        assertThat(one).isNotDone();

        three.cancel(false);
        assertThat(one).isCompletedWithValue(1);
    }

    @Test
    void aTestThatThrowsFailsOnlyItsOwnSync() {
        OfferQueue<Integer, Integer> share =
                new OfferQueue<>(lock, "share", by -> stock > 0 && stock / by > 0, by -> by);
        CompletableFuture<Integer> bad = share.event(0).syncAsync();
        CompletableFuture<Integer> good = share.event(1).syncAsync();
        change(() -> {
            stock = 1;
            share.signal();
        });
        assertThat(bad.exceptionNow()).isInstanceOf(ArithmeticException.class);
        assertThat(good).isCompletedWithValue(1);
    }

    @Test
    void whatNeedsTheLockIsRefusedWithoutIt() {
        assertThatThrownBy(divide::signal).hasMessageStartingWith("signal found the OfferLock free");
        assertThatThrownBy(() -> divide.end(1)).isInstanceOf(IllegalStateException.class);
        assertThatThrownBy(lock::unlock).isInstanceOf(IllegalStateException.class);
        assertThat(divide.poll(1)).isEmpty();
    }
}
