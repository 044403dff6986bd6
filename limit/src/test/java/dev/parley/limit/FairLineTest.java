package dev.parley.limit;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compares the line with a plain list, which is searched afresh for each answer. */
class FairLineTest {

    private final List<Request> waiting = new ArrayList<>();
    private final List<Request> holding = new ArrayList<>();
    private final Line line = new FairLine(holding::size, true);

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 5, 40, 400})
    void itAgreesWithTheList(int keys) {
        SplittableRandom random = new SplittableRandom(keys);
        for (int step = 0; step < 5_000; step++) {
            int action = random.nextInt(waiting.size() > keys + 3 ? 2 : 0, 6);
            if (action < 3 || waiting.isEmpty()) {
                waiting.add(new Request(
                        new Terms("k".repeat(random.nextInt(keys)), random.nextInt(3) - 1, 1, false), step, null));
                line.add(waiting.getLast());
            } else if (action == 3) {
                line.remove(waiting.remove(random.nextInt(waiting.size())));
            } else if (action == 4) {
                admit();
            } else {
                drop();
            }
            if (!holding.isEmpty() && random.nextInt(12) < holding.size()) {
                line.left(holding.remove(random.nextInt(holding.size())));
            }
            assertThat(line.oldest()).isSameAs(waiting.isEmpty() ? null : waiting.getFirst());
        }
    }

    private void admit() {
        Comparator<Request> turn = Comparator.<Request>comparingInt(each -> -each.terms.priority())
                .thenComparingLong(each -> ofItsKey(each, holding));
        Request next = line.next(0, Long.MIN_VALUE);
        assertThat(next).usingComparator(turn).isEqualTo(Collections.min(waiting, turn));
        assertThat(peers(next)).startsWith(next).endsWith(line.next(0, Long.MAX_VALUE));
        line.entered(next);
        holding.add(next);
        line.remove(next);
        waiting.remove(next);
    }

    private void drop() {
        Comparator<Request> load = Comparator.<Request>comparingInt(each -> -each.terms.priority())
                .thenComparingLong(each -> ofItsKey(each, waiting));
        Request dropped = line.leastUrgent();
        assertThat(dropped).usingComparator(load).isEqualTo(Collections.max(waiting, load));
        assertThat(peers(dropped)).endsWith(dropped);
        line.remove(dropped);
        waiting.remove(dropped);
    }

    private Stream<Request> peers(Request request) {
        return waiting.stream().filter(each -> each.terms.equals(request.terms));
    }

    private static long ofItsKey(Request request, List<Request> among) {
        return among.stream()
                .filter(each -> each.terms.key().equals(request.terms.key()))
                .count();
    }
}
