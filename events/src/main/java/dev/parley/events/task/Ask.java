package dev.parley.events.task;

import dev.parley.events.ChannelClosedException;
import dev.parley.events.Offer;
import dev.parley.events.Primitive;
import dev.parley.events.Sender;
import dev.parley.events.ThrowingFunction;
import dev.parley.events.internal.commit.AsyncSync;
import org.jspecify.annotations.Nullable;

/**
 * Sends a request that carries the client's own offer, so that the answer is the commit. It sends nothing to a manager
 * that has ended.
 *
 * @param <Q> the request
 * @param <R> the answer
 */
final class Ask<Q, R> extends Primitive<R> {
    private final ManagerLoop<?> manager;
    private final Sender<Q> requests;
    private final ThrowingFunction<Reply<R>, ? extends Q, ?> request;

    Ask(ManagerLoop<?> manager, Sender<Q> requests, ThrowingFunction<Reply<R>, ? extends Q, ?> request) {
        this.manager = manager;
        this.requests = requests;
        this.request = request;
    }

    @Override
    public void offer(Offer<R> offer) {
        if (manager.isSet()) {
            return;
        }
        Reply<R> reply = new Reply<>(offer);
        offer.attach(reply);
        try {
            Q message = request.apply(reply);
            if (!requests.trySend(message)) {
                Sending sending = new Sending(reply);
                offer.attach(sending);
                sending.start(requests.sendEvent(message));
            }
        } catch (Exception failure) {
            refuse(reply, failure);
        }
    }

    @Override
    public void withdraw(Offer<R> offer) {
        if (offer.attachment() instanceof Ask<?, ?>.Sending sending) {
            sending.reply.abandon();
            sending.withdraw();
        } else if (offer.attachment() instanceof Reply<?> reply) {
            reply.abandon();
        }
    }

    @Override
    public String toString() {
        return "ask(" + requests + ")";
    }

    /**
     * A manager that is closing its channels is a moment from its end, which tells the client more than a channel can.
     */
    private void refuse(Reply<?> reply, Throwable failure) {
        if (!(failure instanceof ChannelClosedException && manager.isClosing())) {
            reply.fail(failure);
        }
    }

    /** A request that queues on the channel, with no thread. */
    private final class Sending extends AsyncSync {
        private final Reply<?> reply;

        Sending(Reply<?> reply) {
            super(null, null);
            this.reply = reply;
        }

        @Override
        protected void succeeded(@Nullable Object value) {}

        @Override
        protected void failed(Throwable failure) {
            refuse(reply, failure);
        }

        @Override
        protected void withdrawn() {}
    }
}
