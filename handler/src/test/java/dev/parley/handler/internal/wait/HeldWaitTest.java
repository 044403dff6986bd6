package dev.parley.handler.internal.wait;

import static dev.parley.handler.fixture.Threads.asleepIn;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.handler.internal.wait.Wait.Meeting;
import java.lang.reflect.Field;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A hold lasts a few instructions, so these tests write one into the word themselves. */
class HeldWaitTest {
    private static final int OPEN = 0;

    private final Wait mine = new Wait();
    private final Wait theirs = new Wait();
    private final CompletableFuture<Object> result = new CompletableFuture<>();

    @ParameterizedTest
    @ValueSource(ints = {-1, 0, 1})
    void aHolderWaitsForAHigherTagAndGivesWayToAnyOther(int theirLead) throws Exception {
        Thread claimer = asleepIn(false, result, () -> {
            state().setInt(theirs, heldBy(Thread.currentThread().threadId() + theirLead));
            return Wait.claimBoth(mine, theirs);
        });
        assertThat(state().getInt(mine)).isEqualTo(theirLead > 0 ? heldBy(claimer.threadId()) : OPEN);
        state().setInt(theirs, OPEN);
        assertThat(result.get()).isEqualTo(Meeting.MET);
    }

    @Test
    void aClaimWaitsOutAHold() throws Exception {
        state().setInt(mine, heldBy(7));
        asleepIn(false, result, mine::claimWait);
        assertThat(result).isNotDone();
        state().setInt(mine, OPEN);
        assertThat(result.get()).isEqualTo(true);
    }

    @Test
    void aWatchWaitsOutAClaim() throws Exception {
        mine.claimWait();
        asleepIn(false, result, () -> mine.watch(() -> {}));
        assertThat(result).isNotDone();
        mine.settle();
        assertThat(result.get()).isEqualTo(false);
    }

    @Test
    void aContenderForALockSleepsInTheEnd() throws Exception {
        SpinLock lock = new SpinLock();
        lock.lock();
        asleepIn(false, result, () -> {
            lock.lock();
            return "locked";
        });
        assertThat(result).isNotDone();
        lock.unlock();
        assertThat(result.get()).isEqualTo("locked");
    }

    private static int heldBy(long threadId) {
        return (int) threadId << 4 | 1;
    }

    private static Field state() throws NoSuchFieldException {
        Field state = Wait.class.getDeclaredField("state");
        state.setAccessible(true);
        return state;
    }
}
