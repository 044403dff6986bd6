package dev.parley.limit;

import dev.parley.limit.LimitExceededException.Reason;
import io.vavr.collection.Queue;
import io.vavr.collection.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What the manager knows between two turns. Each change gives a new state, and some answer requests on the way.
 *
 * <p>Invariants: while a place is free there is no heir and no challenger. Only kill-old has those or lists its
 * holders, and it has at most one heir for each victim that has yet to leave.
 *
 * @param active how many places are taken
 * @param holders those not yet evicted, by their number in order of entry
 * @param heirs newcomers for whom a victim has been evicted, in order of arrival
 * @param challenger the newcomer for whom a victim has yet to be found
 */
record State(
        OverLimit policy,
        int limit,
        int active,
        TreeMap<Long, Permit> holders,
        Queue<Request> heirs,
        @Nullable Request challenger,
        boolean closed) {

    static State empty(OverLimit policy, int limit) {
        return new State(policy, limit, 0, TreeMap.empty(), Queue.empty(), null, false);
    }

    boolean isFull() {
        return active >= limit;
    }

    /** Tells whether newcomers are to be left waiting on the request channel. */
    boolean blocks() {
        return policy == OverLimit.BLOCK ? isFull() && !closed : challenger != null;
    }

    /** Tells whether an eviction would bring the challenger any nearer to a place. */
    boolean hasVictim() {
        return limit > 0 && !holders.isEmpty();
    }

    Permit oldest() {
        return holders.head()._2;
    }

    boolean isFinished() {
        return closed && active == 0;
    }

    /** Gives a newcomer a place, if it still wants one. */
    State admit(Request request) {
        return request.grant() ? enter(request.permit()) : this;
    }

    State refuse(Request request, Reason reason) {
        request.refuse(reason);
        return this;
    }

    State withChallenger(@Nullable Request request) {
        return new State(policy, limit, active, holders, heirs, request, closed);
    }

    State enter(Permit permit) {
        if (policy != OverLimit.KILL_OLD) {
            return withHolders(active + 1, holders);
        }
        long number = holders.isEmpty() ? 0 : holders.last()._1 + 1;
        permit.list(number);
        return withHolders(active + 1, holders.put(number, permit));
    }

    State leave(Permit permit) {
        return withHolders(active - 1, unlisting(permit)).fill();
    }

    /** Evicts one holder. The challenger becomes its heir, unless a shrink has left it needing more. */
    State evictOldest(Request request) {
        Permit victim = oldest();
        victim.evict();
        TreeMap<Long, Permit> rest = unlisting(victim);
        return rest.size() + heirs.size() < limit
                ? new State(policy, limit, active, rest, heirs.enqueue(request), null, closed)
                : withHolders(active, rest);
    }

    State recount(int places, int freed) {
        return new State(policy, places, active - freed, holders, heirs, challenger, closed).fill();
    }

    State close() {
        (challenger == null ? heirs : heirs.enqueue(challenger)).forEach(request -> request.refuse(Reason.CLOSED));
        return new State(policy, limit, active, holders, Queue.empty(), null, true);
    }

    /** Gives the free places to the heirs, and then to the challenger. */
    private State fill() {
        State state = this;
        while (!state.isFull() && !state.heirs.isEmpty()) {
            state = state.withHeirs(state.heirs.tail()).admit(state.heirs.head());
        }
        return state.isFull() || challenger == null
                ? state
                : state.withChallenger(null).admit(challenger);
    }

    private TreeMap<Long, Permit> unlisting(Permit permit) {
        long number = permit.unlist();
        return number == Permit.UNLISTED ? holders : holders.remove(number);
    }

    private State withHolders(int taken, TreeMap<Long, Permit> listed) {
        return new State(policy, limit, taken, listed, heirs, challenger, closed);
    }

    private State withHeirs(Queue<Request> waiting) {
        return new State(policy, limit, active, holders, waiting, challenger, closed);
    }
}
