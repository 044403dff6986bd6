package dev.parley.events.flow;

import dev.parley.events.Channel;
import dev.parley.events.task.Manager;
import java.util.concurrent.Flow;
import org.reactivestreams.tck.TestEnvironment;
import org.reactivestreams.tck.flow.FlowPublisherVerification;

/** The Reactive Streams TCK, on a channel that is fed afresh for each subscriber. */
public class PublisherTckTest extends FlowPublisherVerification<Long> {
    public PublisherTckTest() {
        super(patient(), 2_000);
    }

    /** Waits long for a signal that must come, and briefly for one that must not, so that load fails nothing. */
    static TestEnvironment patient() {
        return new TestEnvironment(10_000, 20, 20);
    }

    @Override
    public Flow.Publisher<Long> createFlowPublisher(long elements) {
        return subscriber -> {
            Channel<Long> channel = Channel.buffered(4);
            Manager.of("numbers", 0L, next -> channel.sendEvent(next).as(next + 1))
                    .until(next -> next == elements)
                    .owning(channel)
                    .inline();
            Flows.<Long>publisher(channel).subscribe(subscriber);
        };
    }

    @Override
    public Flow.Publisher<Long> createFailedFlowPublisher() {
        Channel<Long> channel = Channel.rendezvous();
        channel.fail(new IllegalStateException("failed"));
        return Flows.publisher(channel);
    }
}
