package dev.parley.benchmarks.channels;

import dev.parley.benchmarks.channels.Row.Style;
import dev.parley.events.Channel;
import dev.parley.events.Event;
import dev.parley.events.task.Manager;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

final class ParleyLibrary implements Library<Channel<Object>> {
    @Override
    public Channel<Object> channel(int capacity) {
        return capacity == 0 ? Channel.rendezvous() : Channel.buffered(capacity);
    }

    @Override
    public void send(Channel<Object> channel, Object message) throws InterruptedException {
        channel.send(message);
    }

    @Override
    public Object receive(Channel<Object> channel) throws InterruptedException {
        return channel.receive();
    }

    @Override
    public Object receive(Channel<Object> channel, Duration timeout) throws InterruptedException {
        return channel.receiveEvent().sync(timeout).get();
    }

    @Override
    public Choice receiveAny(List<Channel<Object>> channels, Style style, int[] left) {
        if (style == Style.FRESH) {
            return () -> choice(channels, style, left).sync();
        }
        return choice(channels, style, left)::sync;
    }

    private static Event<Object> choice(List<Channel<Object>> channels, Style style, int[] left) {
        List<Event<Object>> branches = new ArrayList<>(channels.size());
        for (int i = 0; i < channels.size(); i++) {
            branches.add(branch(channels.get(i).receiveEvent(), style, left, i));
        }
        return Event.choose(branches);
    }

    private static Event<Object> branch(Event<Object> receive, Style style, int[] left, int index) {
        if (style == Style.PLAIN || style == Style.FRESH) {
            return receive;
        }
        Event<Object> counted = receive.wrap(message -> Library.countDown(left, index, message));
        return switch (style) {
            case GUARD -> Event.guard(() -> left[index] > 0 ? counted : Event.never());
            case NACK -> Event.withNack(nack -> counted);
            default -> counted;
        };
    }

    @Override
    public void sendAny(List<Channel<Object>> channels, Object message) throws InterruptedException {
        List<Event<?>> branches = new ArrayList<>(channels.size());
        for (Channel<Object> channel : channels) {
            branches.add(channel.sendEvent(message));
        }
        Event.choose(branches).sync();
    }

    @Override
    public void manage(Channel<Object> first, Channel<Object> second, int requests, Style style, Service service)
            throws InterruptedException {
        Event<Object> request = Event.choose(first.receiveEvent(), second.receiveEvent());
        var manager = Manager.of(
                        "manager",
                        0,
                        served -> request.wrap(next -> {
                            service.serve(next);
                            return served + 1;
                        }))
                .until(served -> served == requests);
        if (style == Style.INLINE) {
            try (var inline = manager.inline()) {
                inline.doneEvent().sync();
            }
        } else {
            manager.run();
        }
    }
}
