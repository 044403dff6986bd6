package dev.parley.events.contract;

import static dev.parley.events.Unit.UNIT;
import static dev.parley.events.contract.Subject.lasting;
import static dev.parley.events.contract.Subject.once;

import dev.parley.events.Channel;
import dev.parley.events.flow.FlowReceiver;
import dev.parley.events.flow.Flows;
import dev.parley.events.io.IoEvents;
import dev.parley.events.sync.Broadcast;
import dev.parley.events.sync.EventSemaphore;
import dev.parley.events.sync.IVar;
import dev.parley.events.sync.MVar;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.SubmissionPublisher;

/** The kinds of event that stand for shared state and the outside world. */
final class ToolkitKinds {
    private ToolkitKinds() {}

    static void addTo(Map<String, Callable<Subject>> kinds) {
        kinds.put("closed", () -> {
            Channel<String> channel = Channel.rendezvous();
            return lasting(channel.closedEvent(), UNIT, channel::close);
        });
        kinds.put("drained", () -> {
            Channel<String> channel = Channel.buffered(1);
            channel.send("v");
            channel.close();
            return lasting(channel.drainedEvent(), UNIT, channel::tryReceive);
        });
        kinds.put("IVar read", () -> {
            IVar<String> variable = new IVar<>();
            return lasting(variable.readEvent(), "v", () -> variable.put("v"));
        });
        kinds.put("MVar take", () -> {
            MVar<String> box = MVar.empty();
            return once(box.takeEvent(), "v", () -> box.put("v"));
        });
        kinds.put("MVar read", () -> {
            MVar<String> box = MVar.empty();
            return lasting(box.readEvent(), "v", () -> box.put("v"));
        });
        kinds.put("MVar put", () -> {
            MVar<String> box = MVar.of("filler");
            return once(box.putEvent("v"), UNIT, box::take);
        });
        kinds.put("semaphore acquire", () -> {
            EventSemaphore semaphore = new EventSemaphore(0);
            return once(semaphore.acquireEvent(), UNIT, semaphore::release);
        });
        kinds.put("broadcast send", () -> {
            Broadcast<String> broadcast = new Broadcast<>(1);
            Broadcast.Subscription<String> full = broadcast.subscribe();
            broadcast.trySend("filler");
            return once(broadcast.sendEvent("v"), UNIT, full::receive);
        });
        kinds.put("broadcast receive", () -> {
            Broadcast<String> broadcast = new Broadcast<>(1);
            return once(broadcast.subscribe().receiveEvent(), "v", () -> broadcast.send("v"));
        });
        kinds.put("broadcast batch", () -> {
            Broadcast<String> broadcast = new Broadcast<>(4);
            return once(broadcast.subscribe().receiveBatchEvent(3), List.of("v"), () -> broadcast.send("v"));
        });
        kinds.put("broadcast closed", () -> {
            Broadcast<String> broadcast = new Broadcast<>(1);
            return lasting(broadcast.subscribe().closedEvent(), UNIT, broadcast::close);
        });
        kinds.put("broadcast drained", () -> {
            Broadcast<String> broadcast = new Broadcast<>(1);
            return lasting(broadcast.subscribe().drainedEvent(), UNIT, broadcast::close);
        });
        kinds.put("flow receive", () -> {
            SubmissionPublisher<String> publisher = new SubmissionPublisher<>(Runnable::run, 1);
            FlowReceiver<String> receiver = Flows.subscribe(publisher, 1);
            return once(receiver.receiveEvent(), "v", () -> publisher.submit("v"));
        });
        kinds.put("readable", ToolkitKinds::readable);
        kinds.put("process exit", ToolkitKinds::exit);
    }

    private static Subject readable() throws IOException {
        Pipe pipe = Pipe.open();
        pipe.source().configureBlocking(false);
        return lasting(
                        IoEvents.readable(pipe.source()),
                        pipe.source(),
                        () -> pipe.sink().write(ByteBuffer.allocate(1)))
                .closing(() -> {
                    try {
                        pipe.source().close();
                        pipe.sink().close();
                    } catch (IOException failure) {
                        throw new UncheckedIOException(failure);
                    }
                });
    }

    private static Subject exit() throws IOException {
        Process process = new ProcessBuilder("cat").start();
        return lasting(IoEvents.exit(process), 0, () -> {
                    process.getOutputStream().close();
                    process.waitFor();
                })
                .closing(process::destroy);
    }
}
