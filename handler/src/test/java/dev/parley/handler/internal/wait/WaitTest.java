package dev.parley.handler.internal.wait;

import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.handler.internal.wait.Wait.Meeting;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class WaitTest {
    private final Wait mine = new Wait();
    private final Wait theirs = new Wait();

    @Test
    void theFirstOutcomeStands() {
        List<Predicate<Wait>> endings = List.of(Wait::resume, Wait::timeOut, Wait::cancel);
        for (int first = 0; first < endings.size(); first++) {
            Wait wait = new Wait();
            AtomicInteger wakes = new AtomicInteger();
            assertThat(wait.watch(wakes::incrementAndGet)).isTrue();
            assertThat(endings.get(first).test(wait)).isTrue();
            assertThat(endings).noneMatch(ending -> ending.test(wait));
            assertThat(List.of(wait.isOpen(), wait.isSettled(), wait.isResumed(), wait.isTimedOut()))
                    .containsExactly(false, true, first == 0, first == 1);
            assertThat(wait.watch(wakes::incrementAndGet)).isFalse();
            assertThat(wakes).hasValue(1);
        }
    }

    @Test
    void aClaimedWaitIsNeitherOpenNorSettled() {
        assertThat(mine.claimWait()).isTrue();
        assertThat(List.of(mine.isOpen(), mine.isSettled(), mine.isReady(), mine.claimWait(), mine.cancel()))
                .containsOnly(false);
        mine.settle();
        assertThat(List.of(mine.isResumed(), mine.isReady())).containsOnly(true);
    }

    @Test
    void aMeetingClaimsBothAndKeepsTheirWatchers() {
        AtomicInteger wakes = new AtomicInteger();
        mine.watch(wakes::incrementAndGet);
        theirs.watch(wakes::incrementAndGet);
        assertThat(Wait.claimBoth(mine, theirs)).isEqualTo(Meeting.MET);
        for (Wait wait : List.of(mine, theirs)) {
            assertThat(wait.cancel()).isFalse();
            wait.settle();
            wait.wake();
        }
        assertThat(wakes).hasValue(2);
    }

    @Test
    void aFailedMeetingClaimsNeither() {
        theirs.cancel();
        assertThat(Wait.claimBoth(mine, mine)).isEqualTo(Meeting.SAME);
        assertThat(Wait.claimBoth(mine, theirs)).isEqualTo(Meeting.THEIRS_GONE);
        assertThat(Wait.claimBoth(theirs, mine)).isEqualTo(Meeting.MINE_GONE);
        assertThat(mine.resume()).isTrue();
    }

    @Test
    void crossedMeetingsHaveExactlyOneWinner() throws Exception {
        int rounds = 100_000;
        List<Wait> waits = Stream.generate(Wait::new).limit(2 * rounds).toList();
        AtomicInteger front = new AtomicInteger();
        AtomicIntegerArray meetings = new AtomicIntegerArray(rounds);
        List<Thread> threads = Stream.of(0, 1)
                .map(side -> Thread.ofPlatform().daemon().start(() -> {
                    // Both work at the front, so that they collide.
                    for (int round = 0; round < rounds; round = front.get()) {
                        if (Wait.claimBoth(waits.get(2 * round + side), waits.get(2 * round + 1 - side))
                                == Meeting.MET) {
                            meetings.incrementAndGet(round);
                        }
                        front.compareAndSet(round, round + 1);
                    }
                }))
                .toList();
        for (Thread thread : threads) {
            thread.join();
        }
        assertThat(IntStream.range(0, rounds).map(meetings::get).distinct()).containsExactly(1);
    }
}
