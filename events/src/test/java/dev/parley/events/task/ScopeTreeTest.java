package dev.parley.events.task;

import static dev.parley.events.fixture.Running.platform;
import static dev.parley.events.fixture.Running.virtual;
import static dev.parley.events.fixture.Uncaught.reported;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.parley.events.fixture.Running;
import dev.parley.events.fixture.Uncaught;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;

/** Whole programs on real threads. {@code -Dtrees=N} sets how many of each kind. */
@ExtendWith(Uncaught.class)
@Timeout(600)
class ScopeTreeTest {
    private static final int TREES = Integer.getInteger("trees", 5_000);

    @Test
    void aHealthyTreeIsQuiet() throws Exception {
        for (int seed = 0; seed < TREES; seed++) {
            assertThat(run(new RandomTree(seed, false), seed))
                    .as("seed " + seed)
                    .isNull();
        }
    }

    @Test
    void aPlantedFailureComesOutOfTheRootOnce() throws Exception {
        int sprung = 0;
        for (int seed = 0; seed < TREES; seed++) {
            RandomTree tree = new RandomTree(seed, true);
            Throwable thrown = run(tree, seed);
            if (tree.sprung || tree.certain) {
                sprung++;
                Throwable unwrapped = thrown instanceof CompletionException ? thrown.getCause() : thrown;
                if (unwrapped != tree.planted || occurrences(tree.planted, thrown, 0) != 1) {
                    throw new AssertionError("Seed " + seed + " did not throw its failure, once", thrown);
                }
            } else if (thrown != null) {
                throw new AssertionError("Seed " + seed + " threw, though nothing failed", thrown);
            }
        }
        assertThat(sprung).isGreaterThan(TREES / 2);
    }

    /** Gives what the tree throws. Its root is a platform thread for some seeds. */
    private static Throwable run(RandomTree tree, int seed) throws Exception {
        Callable<Throwable> root = () -> catchThrowable(tree::run);
        Running<Throwable> running = seed % 8 == 0 ? platform(root) : virtual(root);
        Throwable thrown;
        try {
            thrown = running.get();
        } catch (TimeoutException hang) {
            throw new AssertionError("Seed " + seed + " hangs", hang);
        }
        assertThat(tree.alive).as("tasks left by seed " + seed).hasValue(0);
        assertThat(reported()).as("uncaught with seed " + seed).isEmpty();
        return thrown;
    }

    /** A cycle counts many times. */
    private static int occurrences(Throwable sought, Throwable within, int depth) {
        if (within == null || depth == 10) {
            return 0;
        }
        int count = (within == sought ? 1 : 0) + occurrences(sought, within.getCause(), depth + 1);
        for (Throwable suppressed : within.getSuppressed()) {
            count += occurrences(sought, suppressed, depth + 1);
        }
        return count;
    }
}
