package dev.parley.benchmarks.channels;

import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** A titled group of rows; {@code --only} takes its key. */
record Section(String key, String title, List<Row> rows) {
    static final Section CORE = of(
            "core",
            "Virtual threads",
            "stream:0 pingpong stream:64 mpmc:0 mpmc:64 pairs:0 chain:0 chain:16 select:2 select:16 sparse:64 timed"
                    + " manager");

    static List<Section> all(long seed) {
        return List.of(
                CORE,
                of(
                        "choices",
                        "Ways to write a choice, and widths",
                        "select:2/fresh select:16/fresh select:16/wrap select:16/guard select:16/nack scatter:16"
                                + " select:1000 sparse:1000 manager/inline"),
                of(
                        "platform",
                        "Platform threads",
                        "stream:0@platform pingpong@platform stream:64@platform mpmc:0@platform mpmc:64@platform"
                                + " select:2@platform sparse:64@platform timed@platform manager@platform"),
                of(
                        "mixed",
                        "Platform senders, virtual receivers",
                        "stream:0@mixed pingpong@mixed stream:64@mixed select:2@mixed timed@mixed"),
                of(
                        "crowded",
                        "50 platform threads, and one core",
                        "mpmc:0x25@platform pairs:0x25@platform chain:16x50@platform"
                                + " pingpong+1core mpmc:64+1core pingpong@platform+1core"),
                drawn(seed));
    }

    /** Sizes that nobody tuned for: another seed gives others. */
    private static Section drawn(long seed) {
        Random random = new Random(seed);
        return of(
                "drawn",
                "Drawn at random, seed " + seed,
                "stream:%d mpmc:%dx%d chain:%dx%d select:%d sparse:%d"
                        .formatted(
                                draw(random, 1, 1000),
                                draw(random, 1, 200),
                                draw(random, 2, 64),
                                draw(random, 1, 50),
                                draw(random, 3, 2000),
                                draw(random, 3, 300),
                                draw(random, 3, 300)));
    }

    /** Uniform in the logarithm, so that small sizes come up as often as large ones. */
    private static long draw(Random random, int least, int most) {
        return Math.round(Math.exp(random.nextDouble(Math.log(least), Math.log(most))));
    }

    static Section of(String key, String title, String rows) {
        return new Section(
                key, title, Stream.of(rows.split(" ")).map(Row::parse).toList());
    }
}
