package dev.parley.examples.hosts;

import dev.parley.handler.Suspension;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntSupplier;

/** A library with a wait of its own, which needs no thread and works under any host or none. */
public final class FileWait {
    private FileWait() {}

    public static Path untilExists(Path file) throws InterruptedException {
        return Suspension.suspend("untilExists(" + file + ")", (resume, context) -> {
            AtomicBoolean open = new AtomicBoolean(true);
            IntSupplier check = () -> Files.exists(file) && open.getAndSet(false) && resume.resume(file) ? 1 : 0;
            if (check.getAsInt() == 0) {
                context.source("files", 0, check);
            }
            return () -> open.getAndSet(false);
        });
    }
}
