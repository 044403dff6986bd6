package dev.parley.examples;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import dev.parley.events.Channel;
import dev.parley.events.Event;
import dev.parley.events.Offer;
import dev.parley.handler.Strand;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Keeps the arrows between the modules pointing down. */
class ArchitectureTest {
    private static final String HANDLER = "dev.parley.handler..";
    private static final String EVENTS = "dev.parley.events..";
    private static final String LIMIT = "dev.parley.limit..";
    private static final String EXAMPLES = "dev.parley.examples..";
    private static final String[] UNEXPORTED = {"dev.parley.handler.internal..", "dev.parley.events.internal.."};

    private static final Set<String> SEALED =
            Set.of(Event.class.getName(), Offer.class.getName(), Channel.class.getName(), Strand.class.getName());

    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.parley");

    @Test
    void eachModuleUsesOnlyWhatIsBeneathIt() {
        onlyUses(HANDLER, HANDLER);
        onlyUses(EVENTS, EVENTS, HANDLER, "io.vavr..");
    }

    @Test
    void theLimiterAndTheExamplesUseOnlyExportedPackages() {
        noClasses()
                .that()
                .resideInAnyPackage(LIMIT, EXAMPLES)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(UNEXPORTED)
                .check(CLASSES);
    }

    @Test
    void eventsSeesOneInternalPackageOfTheHandler() {
        noClasses()
                .that()
                .resideInAPackage(EVENTS)
                .should()
                .dependOnClassesThat(resideInAPackage("dev.parley.handler.internal..")
                        .and(resideOutsideOfPackage("dev.parley.handler.internal.wait")))
                .check(CLASSES);
    }

    /**
     * An internal package is one room. A public package holds both what the rooms implement and what calls them, so
     * each of its classes and records is a room of its own. Left out are the sealed types, which must name what extends
     * them.
     */
    @Test
    void noRoomsDependOnEachOtherInACircle() {
        slices().assignedFrom(new SliceAssignment() {
                    @Override
                    public SliceIdentifier getIdentifierOf(JavaClass type) {
                        String name = type.isRecord()
                                ? type.getName()
                                : type.getName().replaceAll("\\$.*", "");
                        String room = type.getPackageName();
                        if (!room.matches("dev\\.parley\\.(handler|events).*") || SEALED.contains(name)) {
                            return SliceIdentifier.ignore();
                        }
                        return SliceIdentifier.of(room.matches(".*\\.(handler|host|events)") ? name : room);
                    }

                    @Override
                    public String getDescription() {
                        return "the rooms";
                    }
                })
                .should()
                .beFreeOfCycles()
                .check(CLASSES);
    }

    @Test
    void eachServerLibraryStaysInItsAdapter() {
        confined("org.eclipse.jetty..", "dev.parley.limit.jetty..");
        confined("jakarta.servlet..", "dev.parley.limit.servlet..");
        confined("com.sun.net.httpserver..", "dev.parley.limit.http..");
    }

    @Test
    void onlyTheHandlerBlocks() {
        notAboveTheHandler(
                "java.lang.Object.wait",
                "java.lang.Thread.(sleep|join|yield)",
                "java.util.concurrent.TimeUnit.(sleep|timedJoin|timedWait)",
                "java.util.concurrent.locks.(LockSupport.park.*|Condition.await.*)",
                "java.util.concurrent.\\w*(Future|FutureTask).(get|join)",
                "java.util.concurrent.\\w*(Queue|Deque).(put|take|transfer).*",
                "java.util.concurrent.(CountDownLatch|CyclicBarrier|Exchanger|Phaser|Semaphore)\\..*");
    }

    @Test
    void onlyTheHandlerStartsThreads() {
        notAboveTheHandler(
                "java.lang.Thread.(<init>|start|startVirtualThread|ofVirtual|ofPlatform)",
                "java.util.Timer\\..*",
                "java.lang.ref.Cleaner.create",
                "java.util.concurrent.(Executors|ForkJoinPool|\\w*ThreadPoolExecutor)\\..*",
                "java.util.concurrent.CompletableFuture.(runAsync|supplyAsync|delayedExecutor)");
    }

    @Test
    void onlyTheHandlerReadsTheClockOrDrawsLots() {
        notAboveTheHandler(
                "java.lang.System.(nanoTime|currentTimeMillis)",
                "java.time.(\\w+.now|Clock\\..*|InstantSource\\..*)",
                "java.lang.Math.random",
                "java.util.(concurrent.|random.)?\\w*Random\\w*\\..*");
    }

    private static void onlyUses(String module, String... beneath) {
        classes()
                .that()
                .resideInAPackage(module)
                .should()
                .onlyDependOnClassesThat(resideInAnyPackage(beneath).or(resideInAnyPackage("java..", "org.jspecify..")))
                .check(CLASSES);
    }

    private static void confined(String library, String adapter) {
        noClasses()
                .that()
                .resideOutsideOfPackages(adapter, EXAMPLES)
                .should()
                .dependOnClassesThat()
                .resideInAPackage(library)
                .check(CLASSES);
    }

    /** Each pattern matches a class's name, a dot and a member's name. */
    private static void notAboveTheHandler(String... patterns) {
        Pattern members = Pattern.compile(String.join("|", patterns));
        DescribedPredicate<JavaAccess<?>> forbidden = describe(
                "it is " + members,
                access -> members.matcher(access.getTargetOwner().getName() + "." + access.getName())
                        .matches());
        noClasses()
                .that()
                .resideInAnyPackage(EVENTS, LIMIT)
                .and()
                // It is a future, and blocks only for a user who calls get or join on it.
                .doNotHaveSimpleName("SyncFuture")
                .should()
                .accessTargetWhere(forbidden)
                .check(CLASSES);
    }
}
