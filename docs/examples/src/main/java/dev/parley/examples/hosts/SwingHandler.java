package dev.parley.examples.hosts;

import dev.parley.handler.Suspension;
import dev.parley.handler.host.Handler;
import dev.parley.handler.host.Waiting;
import java.awt.EventQueue;
import java.awt.SecondaryLoop;
import java.awt.Toolkit;
import javax.swing.Timer;

/** Lets the event thread sync while the window goes on painting, as it does behind a modal dialog. */
public final class SwingHandler implements Handler {
    // Confined to the event thread, and shared by every installation on it.
    private static boolean parked;

    @Override
    public boolean canPark() {
        return EventQueue.isDispatchThread() && !parked;
    }

    @Override
    public void park(Waiting waiting, Runnable cleanup) throws InterruptedException {
        SecondaryLoop loop = Toolkit.getDefaultToolkit().getSystemEventQueue().createSecondaryLoop();
        Timer sources = new Timer(10, tick -> Suspension.poll());
        waiting.onResume(() -> EventQueue.invokeLater(loop::exit));
        parked = true;
        sources.start();
        try {
            loop.enter();
        } finally {
            sources.stop();
            parked = false;
        }
        if (!waiting.ready()) {
            throw new InterruptedException("the event thread was told to stop");
        }
    }
}
