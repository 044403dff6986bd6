package dev.parley.benchmarks.channels;

import dev.parley.benchmarks.channels.Library.Choice;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** The workloads of Parley, Jox and the JDK. Workloads.kt and workloads.go follow them shape for shape. */
record JavaWorkloads<C>(Library<C> library) implements Workloads {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);
    private static final Object STOP = new Object();

    private record Request<C>(Object message, C reply) {}

    @Override
    public void play(Row row, int turns, Ledger ledger) throws InterruptedException {
        Round round = new Round(row.threads(), ledger);
        switch (row.shape()) {
            case STREAM, PAIRS -> channels(row.count(), row.size()).forEach(channel -> pair(round, channel, turns));
            case MPMC -> mpmc(round, row, turns);
            case PINGPONG -> pingpong(round, row, turns);
            case CHAIN -> chain(round, row, turns);
            case SELECT -> select(round, row, turns);
            case SPARSE -> sparse(round, row, turns);
            case SCATTER -> scatter(round, row, turns);
            case TIMED -> timed(round, row, turns);
            case MANAGER -> manager(round, row, turns);
        }
        round.begin();
        round.join();
    }

    private List<C> channels(int count, int capacity) {
        return Stream.generate(() -> library.channel(capacity)).limit(count).toList();
    }

    private void produce(Round round, C channel, int turns) {
        round.sender(tally -> {
            for (int i = 0; i < turns; i++) {
                library.send(channel, tally.next());
            }
        });
    }

    private void consume(Round round, C channel, int turns) {
        round.receiver(tally -> {
            for (int i = 0; i < turns; i++) {
                tally.take(library.receive(channel));
            }
        });
    }

    private void relay(Round round, C in, C out, int turns) {
        round.receiver(tally -> {
            for (int i = 0; i < turns; i++) {
                tally.take(library.receive(in));
                library.send(out, tally.next());
            }
        });
    }

    private void pair(Round round, C channel, int turns) {
        produce(round, channel, turns);
        consume(round, channel, turns);
    }

    private void mpmc(Round round, Row row, int turns) {
        C channel = library.channel(row.size());
        for (int i = 0; i < row.count(); i++) {
            pair(round, channel, turns);
        }
    }

    private void pingpong(Round round, Row row, int turns) {
        C ping = library.channel(row.size());
        C pong = library.channel(row.size());
        relay(round, ping, pong, turns);
        round.sender(tally -> {
            for (int i = 0; i < turns; i++) {
                library.send(ping, tally.next());
                tally.take(library.receive(pong));
            }
        });
    }

    private void chain(Round round, Row row, int turns) {
        List<C> links = channels(row.count(), row.size());
        produce(round, links.getFirst(), turns);
        for (int i = 1; i < links.size(); i++) {
            relay(round, links.get(i - 1), links.get(i), turns);
        }
        consume(round, links.getLast(), turns);
    }

    private void select(Round round, Row row, int turns) {
        List<C> channels = channels(row.size(), 0);
        channels.forEach(channel -> produce(round, channel, turns));
        choose(round, row, channels, turns, turns * channels.size());
    }

    private void sparse(Round round, Row row, int turns) {
        List<C> channels = channels(row.size(), 0);
        round.sender(tally -> {
            for (int i = 0; i < turns; i++) {
                library.send(channels.get(i % channels.size()), tally.next());
            }
        });
        choose(round, row, channels, turns, turns);
    }

    private void choose(Round round, Row row, List<C> channels, int mostPerChannel, int messages) {
        round.receiver(tally -> {
            int[] left = new int[channels.size()];
            Arrays.fill(left, mostPerChannel);
            Choice choice = library.receiveAny(channels, row.style(), left);
            for (int i = 0; i < messages; i++) {
                tally.take(choice.receive());
            }
        });
    }

    private void scatter(Round round, Row row, int turns) {
        List<C> channels = channels(row.size(), 0);
        for (C channel : channels) {
            round.receiver(tally -> {
                for (Object next = library.receive(channel); next != STOP; next = library.receive(channel)) {
                    tally.take(next);
                }
            });
        }
        round.sender(tally -> {
            for (int i = 0; i < turns; i++) {
                library.sendAny(channels, tally.next());
            }
            for (C channel : channels) {
                library.send(channel, STOP);
            }
        });
    }

    private void timed(Round round, Row row, int turns) {
        C channel = library.channel(row.size());
        produce(round, channel, turns);
        round.receiver(tally -> {
            for (int i = 0; i < turns; i++) {
                tally.take(library.receive(channel, TIMEOUT));
            }
        });
    }

    private void manager(Round round, Row row, int turns) {
        List<C> inboxes = channels(2, row.size());
        round.receiver(tally ->
                library.manage(inboxes.get(0), inboxes.get(1), turns * row.count(), row.style(), next -> {
                    @SuppressWarnings("unchecked") // The clients below send nothing else.
                    Request<C> request = (Request<C>) next;
                    tally.take(request.message);
                    library.send(request.reply, tally.next());
                }));
        for (int client = 0; client < row.count(); client++) {
            C inbox = inboxes.get(client % 2);
            round.sender(tally -> {
                for (int i = 0; i < turns; i++) {
                    C reply = library.channel(1);
                    library.send(inbox, new Request<>(tally.next(), reply));
                    tally.take(library.receive(reply));
                }
            });
        }
    }
}
