package dev.parley.handler.host;

import dev.parley.handler.internal.schedule.CooperativeDriver;

/** A driver that runs tasks one at a time, during the waits of the thread that installed it. */
public final class Cooperative {
    private Cooperative() {}

    /**
     * Installs the driver of a cooperative scope for the calling thread. Every task that is started under it is its
     * own.
     *
     * @return the installation, whose close unwinds those tasks
     */
    public static Installed install() {
        return CooperativeDriver.install();
    }
}
