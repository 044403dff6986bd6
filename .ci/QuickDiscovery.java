import java.lang.reflect.Method;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;

/**
 * PIT finds JUnit's tests by running them all, in each new JVM, and it starts one after every mutant that hangs. This
 * skips their bodies then. The runs that measure coverage and judge mutants are untouched.
 */
public final class QuickDiscovery implements InvocationInterceptor {
    private static final boolean MUTATING =
            System.getProperty("sun.java.command").contains("MutationTestMinion");

    @Override
    public void interceptTestMethod(
            Invocation<Void> body, ReflectiveInvocationContext<Method> method, ExtensionContext context)
            throws Throwable {
        if (MUTATING && StackWalker.getInstance().walk(frames -> frames.anyMatch(QuickDiscovery::isFinder))) {
            body.skip();
        } else {
            body.proceed();
        }
    }

    @Override
    public void interceptTestTemplateMethod(
            Invocation<Void> body, ReflectiveInvocationContext<Method> method, ExtensionContext context)
            throws Throwable {
        interceptTestMethod(body, method, context);
    }

    private static boolean isFinder(StackWalker.StackFrame frame) {
        return frame.getClassName().endsWith("JUnit5TestUnitFinder");
    }
}
