package dev.parley.events.task;

import java.util.Arrays;
import java.util.stream.Stream;

/**
 * Continues a failure's stack trace with its task's name and the place where it was awaited. The failure stays the same
 * object, with the same cause and suppressed failures, so that code which catches it sees no difference.
 */
final class AwaitTrace {
    /** A failure that is kept and thrown again and again does not grow for ever. */
    private static final int MOST_FRAMES = 2048;

    private AwaitTrace() {}

    static void add(Throwable failure, String subject) {
        StackTraceElement[] own = failure.getStackTrace();
        if (own.length > MOST_FRAMES) {
            return;
        }
        String oneLine = subject.replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]", " ");
        StackTraceElement seam =
                new StackTraceElement(Task.class.getName(), "awaited", oneLine + " failed, and was awaited here", -1);
        Stream<StackTraceElement> here =
                Arrays.stream(new Throwable().getStackTrace()).dropWhile(AwaitTrace::isMachinery);
        failure.setStackTrace(Stream.of(Arrays.stream(own), Stream.of(seam), here)
                .flatMap(frames -> frames)
                .toArray(StackTraceElement[]::new));
    }

    private static boolean isMachinery(StackTraceElement frame) {
        return frame.getClassName()
                .matches(
                        "dev\\.parley\\.(handler\\.internal|events\\.internal)\\..*|.*\\.task\\.(AwaitTrace|Ending|TaskRun|ScopeFailures|ScopeCore)");
    }
}
