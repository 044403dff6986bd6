package dev.parley.benchmarks.channels;

import com.softwaremill.jox.Channel;
import com.softwaremill.jox.Select;
import com.softwaremill.jox.SelectClause;
import dev.parley.benchmarks.channels.Row.Style;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeoutException;

final class JoxLibrary implements Library<Channel<Object>> {
    @Override
    public Channel<Object> channel(int capacity) {
        return capacity == 0 ? Channel.newRendezvousChannel() : Channel.newBufferedChannel(capacity);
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
    public Object receive(Channel<Object> channel, Duration timeout) throws InterruptedException, TimeoutException {
        return Select.selectWithin(timeout, channel.receiveClause());
    }

    @Override
    public Choice receiveAny(List<Channel<Object>> channels, Style style, int[] left) {
        if (style != Style.PLAIN) {
            return () -> Select.select(clauses(channels, style, left));
        }
        SelectClause<?>[] clauses = clauses(channels, style, left);
        return () -> Select.select(clauses);
    }

    private static SelectClause<?>[] clauses(List<Channel<Object>> channels, Style style, int[] left) {
        SelectClause<?>[] clauses = new SelectClause<?>[channels.size()];
        int offered = 0;
        for (int i = 0; i < clauses.length; i++) {
            int branch = i;
            if (style == Style.PLAIN || style == Style.FRESH) {
                clauses[offered++] = channels.get(i).receiveClause();
            } else if (style == Style.WRAP || left[i] > 0) {
                clauses[offered++] = channels.get(i).receiveClause(message -> Library.countDown(left, branch, message));
            }
        }
        return offered == clauses.length ? clauses : Arrays.copyOf(clauses, offered);
    }

    @Override
    public void sendAny(List<Channel<Object>> channels, Object message) throws InterruptedException {
        SelectClause<?>[] clauses = new SelectClause<?>[channels.size()];
        Arrays.setAll(clauses, i -> channels.get(i).sendClause(message));
        Select.select(clauses);
    }

    @Override
    public void manage(Channel<Object> first, Channel<Object> second, int requests, Style style, Service service)
            throws InterruptedException {
        for (int i = 0; i < requests; i++) {
            service.serve(Select.select(first.receiveClause(), second.receiveClause()));
        }
    }
}
