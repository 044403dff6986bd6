package dev.parley.events.task;

import dev.parley.events.Channel;
import dev.parley.events.Event;
import dev.parley.events.Sender;
import dev.parley.events.Unit;
import java.util.concurrent.CancellationException;

/**
 * A task that fills a channel, which ends as the task does. Only a success closes it plainly.
 *
 * @param <T> the values
 */
final class Producer<T> extends TaskRun<Unit> {
    private final Channel<T> channel;

    Producer(String name, ScopeCore scope, Channel<T> channel) {
        super(name, scope);
        this.channel = channel;
    }

    /** Gives the body its end of the channel. */
    Sender<T> outlet() {
        return new Outlet<>(channel);
    }

    @Override
    boolean hasChannels() {
        return true;
    }

    @Override
    void closeChannels(Outcome<Unit> outcome) {
        switch (outcome) {
            case Outcome.Success<Unit> success -> channel.close();
            case Outcome.Failed<Unit>(Throwable cause) -> channel.fail(cause);
            case Outcome.Cancelled<Unit>() ->
                channel.fail(new CancellationException(subject() + " was cancelled before it had sent everything"));
        }
    }

    private record Outlet<T>(Channel<T> channel) implements Sender<T> {
        @Override
        public void send(T value) throws InterruptedException {
            channel.send(value);
        }

        @Override
        public boolean trySend(T value) {
            return channel.trySend(value);
        }

        @Override
        public Event<Unit> sendEvent(T value) {
            return channel.sendEvent(value);
        }

        /** Is put off until the outcome is known, since try-with-resources closes on the way out of a failure too. */
        @Override
        public void close() {}

        @Override
        public void fail(Throwable cause) {
            channel.fail(cause);
        }

        @Override
        public String toString() {
            return channel.toString();
        }
    }
}
