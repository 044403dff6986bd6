package dev.parley.events.task;

import dev.parley.handler.internal.wait.Failures;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The failures of one scope's tasks, and which of them have come out.
 *
 * <p>Invariants: the monitor guards every field. Each failure
 * has one entry: a task that passes on an earlier one, wrapped or not, only takes its entry over. So none comes out
 * twice, and none suppresses what holds it.
 */
final class ScopeFailures {
    private final List<Entry> inOrder = new ArrayList<>();
    private final IdentityHashMap<Throwable, Entry> entries = new IdentityHashMap<>(2);

    /** The last failure to reach the owner, which may be on its way through the block that closes the scope. */
    private @Nullable Throwable lastWithOwner;

    private static final class Entry {
        final Throwable failure;
        final Ending<?> source;

        /** The last task to fail with it. */
        Ending<?> bearer;

        /** Whether the bearer's watchers have had their chance to hear it. */
        boolean announced;

        boolean withOwner;
        boolean suppressed;

        Entry(Throwable failure, Ending<?> source) {
            this.failure = failure;
            this.source = source;
            this.bearer = source;
        }

        boolean isUnheard() {
            return !withOwner && !bearer.wasHeard();
        }
    }

    synchronized void add(Ending<?> task, Throwable failure) {
        Entry earlier = entryWithin(failure);
        if (earlier == null) {
            Entry entry = new Entry(failure, task);
            inOrder.add(entry);
            entries.put(failure, entry);
        } else if (earlier.bearer != task) {
            Failures.combine(earlier.failure, failure);
            earlier.bearer = task;
            earlier.announced = false;
        }
    }

    synchronized void announced(Ending<?> task, Throwable failure) {
        Entry entry = entryWithin(failure);
        if (entry != null && entry.bearer == task) {
            entry.announced = true;
        }
    }

    synchronized void ownerHeard(Throwable failure) {
        lastWithOwner = failure;
        Entry entry = entries.isEmpty() ? null : entryWithin(failure);
        if (entry != null) {
            entry.withOwner = true;
        }
    }

    /** Tells whether a failure is, or holds, one of these. */
    synchronized boolean explain(Throwable failure) {
        return entryWithin(failure) != null;
    }

    /** Tells whether there is one that its task's watchers have not heard either. */
    synchronized boolean hasUnheard() {
        for (Entry entry : inOrder) {
            if (entry.isUnheard() && entry.announced) {
                return true;
            }
        }
        return false;
    }

    /** Gives the first failure with all the others suppressed, however often it is asked. */
    synchronized @Nullable Throwable takeAll() {
        return take(entry -> true);
    }

    /** Does the same for those that nobody has heard. */
    synchronized @Nullable Throwable takeUnheard() {
        return take(Entry::isUnheard);
    }

    /** Does the same for those that have not reached the owner. */
    synchronized @Nullable Throwable takeNewToOwner() {
        return take(entry -> !entry.withOwner);
    }

    /** Gives those that nobody has heard, but for any that only repeats what the owner has from another scope. */
    synchronized @Nullable Throwable takeForClose() {
        for (Entry entry : inOrder) {
            if (lastWithOwner != null && entry.isUnheard() && Failures.holds(entry.failure, lastWithOwner)) {
                Failures.combine(lastWithOwner, entry.failure);
                entry.withOwner = true;
            }
        }
        lastWithOwner = null;
        return takeUnheard();
    }

    private @Nullable Throwable take(Predicate<Entry> wanted) {
        Throwable first = null;
        for (Entry entry : inOrder) {
            if (wanted.test(entry)) {
                entry.withOwner = true;
                entry.source.awaitedHere(entry.failure);
                if (first == null) {
                    first = entry.failure;
                } else if (!entry.suppressed) {
                    entry.suppressed = true;
                    Failures.combine(first, entry.failure);
                }
            }
        }
        return first;
    }

    private @Nullable Entry entryWithin(Throwable failure) {
        return entries.get(Failures.findPart(failure, entries::containsKey));
    }
}
