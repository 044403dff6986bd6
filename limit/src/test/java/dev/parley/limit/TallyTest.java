package dev.parley.limit;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Field;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class TallyTest {
    @Test
    void aPlaceIsFreeThenHeldThenSpare() {
        Tally tally = new Tally(1, 5);
        assertThat(tally.hasFreePlace()).isTrue();
        assertThat(tally.walkIn()).isTrue();
        assertThat(tally.hasFreePlace()).isFalse();
        assertThat(tally.hasSpares()).isFalse();
        assertThat(tally.leaveSpare()).isTrue();
        assertThat(tally.hasSpares()).isTrue();
    }

    @Test
    void forbiddingSparesKeepsEveryCountAndOutlastsASweep() {
        Tally tally = new Tally(4, 5);
        for (int i = 0; i < 4; i++) {
            tally.walkIn();
        }
        tally.leaveSpare();
        tally.forbidSpares();
        assertThat(tally.takeSpare()).isFalse();
        assertThat(tally.sweepSpares()).isOne();
        assertThat(tally.hasSpares()).isFalse();
        assertThat(tally.leaveSpare()).isFalse();
        tally.ask();
        tally.ask();
        assertThat(tally.stats()).extracting(Stats::active, Stats::waiting).containsExactly(3, 2);
    }

    @Test
    void noCountOverflowsIntoAnother() throws Exception {
        int most = (1 << 28) - 1;
        Tally tally = new Tally(Integer.MAX_VALUE, Integer.MAX_VALUE);
        Field present = Tally.class.getDeclaredField("present");
        present.setAccessible(true);
        ((AtomicLong) present.get(tally)).set(most - 1);
        assertThat(tally.ask()).isTrue();
        assertThat(tally.ask()).isFalse();
        tally.enter();
        assertThat(tally.stats()).extracting(Stats::active, Stats::waiting).containsExactly(most, 0);
    }
}
