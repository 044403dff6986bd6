package dev.parley.limit;

import java.util.HashMap;
import java.util.Map;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Serves the highest priority first; within it, the key that holds least; and within a key, in order of arrival.
 *
 * <p>Invariants: the limiter's lock guards every field. A key is known only while it holds or waits, and is ranked only
 * while it waits. The ranks of a key that waits alone are out of date, which spares a plain limiter the cost of them.
 */
@SuppressWarnings("NullAway") // A ranking's rings are not empty, and a request that waits or holds has its key.
final class FairLine implements Line {
    /** The table of keys is made afresh once it has shrunk by this factor, since a hash table never does. */
    private static final int SHRINKAGE = 16;

    private final Key plain = new Key(Terms.PLAIN.key());
    private final Ranking<Key> byTurn = new Ranking<>();
    private final Ranking<Key> byLoad = new Ranking<>();
    private final Ring<Request> byAge = new Ring<>(0L);
    private Map<String, Key> keys = new HashMap<>();
    private int mostKeys;

    /** A heavy waiter that has been next, and which only a more urgent one may now pass. */
    private @Nullable Request savingFor;

    private final boolean keepsAges;
    private final LongSupplier taken;

    /** What the named keys hold. The plain one holds the rest, so its callers write nothing here. */
    private long heldByName;

    /** One key's holders and waiters. */
    static final class Key {
        private final String name;
        private final Ring.Link<Key> turn = new Ring.Link<>(this);
        private final Ring.Link<Key> load = new Ring.Link<>(this);

        /** The most urgent has the lowest rank. Each priority has two: the second is for those moved behind. */
        private final Ranking<Request> waiters = new Ranking<>();

        private long held;

        private Key(String name) {
            this.name = name;
        }
    }

    /**
     * Makes a line for the places that are counted there. It knows its oldest waiter only if that will be asked for.
     */
    FairLine(LongSupplier taken, boolean keepsAges) {
        this.taken = taken;
        this.keepsAges = keepsAges;
    }

    @Override
    public void add(Request request) {
        Key key = keyOf(request);
        try {
            key.waiters.put(request.inKey, 2L * ~request.terms.priority());
            if (byTurn.size() == 1 && key.turn.ring() == null) {
                rank(byTurn.lowest().first());
            }
            if (!waitsAlone(key)) {
                rank(key);
            }
        } catch (OutOfMemoryError passing) {
            remove(request);
            throw passing;
        }
        if (keepsAges) {
            byAge.add(request.byAge);
        }
    }

    @Override
    public void remove(Request request) {
        Key key = request.key;
        key.waiters.remove(request.inKey);
        if (savingFor == request) {
            savingFor = null;
        }
        request.byAge.remove();
        changed(key);
    }

    @Override
    public void entered(Request request) {
        hold(keyOf(request), request.terms.weight());
    }

    @Override
    public void left(Request request) {
        hold(request.key, -request.terms.weight());
        changed(request.key);
    }

    @Override
    public Request next(long now, long stoodBefore) {
        Ring<Request> urgent = byTurn.lowest().first().waiters.lowest();
        Request next = urgent.first().since < stoodBefore ? urgent.last() : urgent.first();
        if (savingFor != null && savingFor.terms.priority() >= next.terms.priority()) {
            return savingFor;
        } else if (next.terms.weight() > 1) {
            savingFor = next;
        }
        return next;
    }

    @Override
    public Request leastUrgent() {
        return byLoad.highest().last().waiters.highest().last();
    }

    @Override
    public @Nullable Request oldest() {
        return byAge.first();
    }

    @Override
    public @Nullable Request sheddable(long now) {
        return oldest();
    }

    /** Moves a waiter behind those of its key and priority that have not been moved. The key keeps its rank. */
    void moveBehind(Request request) {
        request.key.waiters.put(request.inKey, 2L * ~request.terms.priority() + 1);
    }

    private Key keyOf(Request request) {
        if (request.key == null) {
            String name = request.terms.key();
            request.key = name.isEmpty() ? plain : keys.computeIfAbsent(name, Key::new);
        }
        return request.key;
    }

    private void hold(Key key, int more) {
        if (key != plain) {
            key.held += more;
            heldByName += more;
        }
    }

    private boolean waitsAlone(Key key) {
        return byTurn.size() == 1 && key.turn.ring() != null;
    }

    private void changed(Key key) {
        try {
            if (key.waiters.size() == 0) {
                byTurn.remove(key.turn);
                byLoad.remove(key.load);
                forgetIfGone(key);
            } else if (!waitsAlone(key)) {
                rank(key);
            }
        } catch (OutOfMemoryError ignored) {
            // The old rank, or the old table, serves until the next change.
        }
    }

    private void rank(Key key) {
        long held = key == plain ? taken.getAsLong() - heldByName : key.held;
        byTurn.put(key.turn, byPriority(key.waiters.lowest()) + held);
        byLoad.put(key.load, byPriority(key.waiters.highest()) + key.waiters.size());
    }

    /** Leaves room beneath for a count. */
    private static long byPriority(Ring<Request> waiters) {
        return (waiters.rank >> 1) << Integer.SIZE;
    }

    private void forgetIfGone(Key key) {
        if (key.held == 0 && key != plain) {
            mostKeys = Math.max(mostKeys, keys.size());
            keys.remove(key.name);
            if (keys.size() < mostKeys / SHRINKAGE - 1) {
                keys = new HashMap<>(keys);
                mostKeys = 0;
            }
        }
    }
}
