package dev.parley.handler.internal.wait;

import java.lang.invoke.ConstantBootstraps;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** Finds variable handles without a checked exception. */
public final class Handles {
    private Handles() {}

    /** Finds an instance field of the class that made the lookup. */
    public static VarHandle field(MethodHandles.Lookup lookup, String name, Class<?> type) {
        return ConstantBootstraps.fieldVarHandle(lookup, name, VarHandle.class, lookup.lookupClass(), type);
    }
}
