package dev.parley.events.internal.channel;

import static dev.parley.events.Unit.UNIT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.parley.events.Channel;
import dev.parley.events.ChannelClosedException;
import dev.parley.events.Event;
import dev.parley.events.Offer;
import dev.parley.events.Primitive;
import dev.parley.events.fixture.Running;
import dev.parley.events.internal.commit.Branch;
import dev.parley.events.internal.plan.Failure;
import dev.parley.events.sync.EventSet;
import dev.parley.handler.host.Host;
import dev.parley.handler.host.Installed;
import dev.parley.handler.internal.wait.Wait;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** A stay lasts microseconds, so these tests hold one open by taking its steps themselves. */
class SpinSlotsTest {
    private final ChannelImpl<String> channel = new ChannelImpl<>(null, null);

    @Test
    void everyFormOfReceiveServesASenderOnce() {
        EventSet<String> set = new EventSet<>();
        List<Supplier<String>> receives = List.of(
                () -> channel.tryReceive().get(),
                () -> channel.receiveEvent().poll().get(),
                () -> Event.choose(Channel.<String>rendezvous().receiveEvent(), channel.receiveEvent())
                        .syncAsync()
                        .getNow(null),
                () -> {
                    set.add(channel.receiveEvent());
                    return set.event().poll().get();
                });
        for (Supplier<String> receive : receives) {
            SpinSlots.Stay stay = channel.enterSlot("a");
            assertThat(stay.isReady()).isFalse();
            assertThat(channel.mayBeReady(false)).isTrue();
            assertThat(channel.trySend("b")).isFalse();
            assertThat(receive.get()).isEqualTo("a");
            assertThat(stay.isReady()).isTrue();
            assertThat(channel.tryReceive()).isEmpty();
            assertThat(channel.isSlotFree(true)).isFalse();
            assertThat(channel.leaveSlot(true)).isSameAs(UNIT);
            assertThat(channel.isSlotFree(true)).isTrue();
        }
    }

    @Test
    void aReceiverIsServedOnce() {
        SpinSlots.Stay stay = channel.enterSlot(null);
        assertThat(stay.isReady()).isFalse();
        assertThat(channel.tryReceive()).isEmpty();
        assertThat(channel.sendEvent("a").poll()).containsExactly(UNIT);
        assertThat(channel.trySend("b")).isFalse();
        assertThat(stay.isReady()).isTrue();
        assertThat(channel.leaveSlot(false)).isEqualTo("a");
        assertThat(channel.isSlotFree(false)).isTrue();
    }

    @Test
    void theSlotComesBeforeTheQueue() {
        channel.enterSlot("a");
        channel.sendEvent("b").syncAsync();
        channel.sendEvent("c").syncAsync();
        assertThat(channel.receiveBatchEvent(5).poll().get()).containsExactly("a", "b", "c");
    }

    @Test
    void anOccupantKeepsItsPlaceWhenItMovesToTheQueue() {
        channel.enterSlot("a");
        channel.sendEvent("b").syncAsync();
        Branch branch = (Branch) channel.moveToQueue("a");
        assertThat(channel.isSlotFree(true)).isTrue();
        assertThat(channel.receiveBatchEvent(5).poll().get()).containsExactly("a", "b");
        assertThat(branch.isResumed()).isTrue();
    }

    @Test
    void aThreadThatWillSpinTakesAFreeSlot() throws Exception {
        Class<?> place = Runtime.getRuntime().availableProcessors() > 1 ? SpinSlots.Stay.class : Branch.class;
        assertThat(arrive("a")).isInstanceOf(place);
    }

    @Test
    void aThreadUnderAHostDoesNotSpin() throws Exception {
        Running<Object> hosted = Running.platform(() -> {
            try (Installed barrier = Host.forbidParking("a test")) {
                return channel.exchange("a", true);
            }
        });
        assertThat(hosted.get()).isInstanceOf(Branch.class);
    }

    @Test
    void aNewcomerDoesNotPassTheQueueThroughTheSlot() throws Exception {
        channel.sendEvent("a").syncAsync();
        assertThat(arrive("b")).isInstanceOf(Branch.class);
        assertThat(channel.receiveBatchEvent(5).poll().get()).containsExactly("a", "b");
    }

    @Test
    void aNewcomerLeavesAnUncollectedValueAlone() throws Exception {
        channel.enterSlot(null);
        channel.send("a");
        Branch second = (Branch) arrive(null);
        channel.send("b");
        assertThat(channel.moveToQueue(null)).isEqualTo("a");
        assertThat(second.value).isEqualTo("b");
    }

    @Test
    void aChoiceThatHasGoneAnotherWayTakesNothing() {
        Channel<String> other = Channel.rendezvous();
        channel.enterSlot("a");
        Event<String> overtaking = new Primitive<>() {
            @Override
            public void offer(Offer<String> offer) {
                other.trySend("first");
                channel.exchange(null, (Branch) offer, 1, true);
            }

            @Override
            public void withdraw(Offer<String> offer) {}
        };
        CompletableFuture<String> choice =
                Event.prioritize(other.receiveEvent(), overtaking).syncAsync();
        assertThat(choice).isCompletedWithValue("first");
        assertThat(channel.tryReceive()).containsExactly("a");
    }

    @Test
    void aCloseRefusesAnOccupantAndDoesNotTakeItsValue() {
        channel.enterSlot("a");
        channel.close();
        assertThat(channel.receiveOrClosedEvent().poll().get()).isEmpty();
        assertThatThrownBy(() -> Failure.valueOf(channel.moveToQueue("a"), false))
                .isInstanceOf(ChannelClosedException.class)
                .hasMessageContaining("not sent");
        assertThat(channel.isSlotFree(true)).isTrue();
    }

    @Test
    void aCloseRefusesAWaitingReceiverButNotOneThatWasServed() {
        channel.enterSlot(null);
        channel.trySend("a");
        channel.close();
        assertThat(channel.moveToQueue(null)).isEqualTo("a");
        channel.enterSlot(null);
        assertThatThrownBy(() -> Failure.valueOf(channel.moveToQueue(null), false))
                .hasMessageContaining("drained");
    }

    @Test
    void aStayThatIsServedDuringItsSpinEndsWithTheResult() throws Exception {
        SpinSlots.Stay receiving = channel.enterSlot(null);
        channel.trySend("a");
        assertThat(channel.await((Pending) receiving, null, Wait.FOREVER)).isEqualTo("a");
        SpinSlots.Stay sending = channel.enterSlot("b");
        channel.tryReceive();
        assertThat(channel.await((Pending) sending, "b", Wait.FOREVER)).isSameAs(UNIT);
        assertThat(List.of(channel.isSlotFree(true), channel.isSlotFree(false))).containsOnly(true);
    }

    /** A new thread has not yet learnt to skip its spin. */
    private Object arrive(String item) throws Exception {
        return Running.platform(() -> channel.exchange(item, true)).get();
    }
}
