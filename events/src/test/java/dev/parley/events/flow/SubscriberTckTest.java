package dev.parley.events.flow;

import java.util.concurrent.Flow;
import org.reactivestreams.tck.flow.FlowSubscriberBlackboxVerification;

/** The Reactive Streams TCK, on a receiver. */
public class SubscriberTckTest extends FlowSubscriberBlackboxVerification<Integer> {
    public SubscriberTckTest() {
        super(PublisherTckTest.patient());
    }

    @Override
    public Flow.Subscriber<Integer> createFlowSubscriber() {
        return new FlowReceiver<>(4);
    }

    @Override
    public Integer createElement(int element) {
        return element;
    }
}
