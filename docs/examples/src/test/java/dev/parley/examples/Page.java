package dev.parley.examples;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** A Markdown file, as far as the checks need to understand it. */
record Page(Path path, String text) {
    private static final Pattern FENCE = Pattern.compile("(?ms)^ *```(\\S*)[^\\n]*\\n(.*?)^ *```$");
    private static final Pattern LINK = Pattern.compile("\\[([^\\]]*)]\\(([^)\\s]+)\\)");
    private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)$");

    /** A fenced block. */
    record Block(String language, String body) {}

    /** An inline link or image. */
    record Link(String label, String target) {}

    static Page read(Path path) {
        return new Page(path, contents(path));
    }

    static String contents(Path path) {
        try {
            return Files.readString(path).replace("\r\n", "\n");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    List<Block> blocks() {
        return FENCE.matcher(text)
                .results()
                .map(fence -> new Block(fence.group(1), fence.group(2).stripIndent()))
                .toList();
    }

    /** The text outside fenced blocks. */
    String prose() {
        return FENCE.matcher(text).replaceAll("");
    }

    List<Link> links() {
        return LINK.matcher(prose())
                .results()
                .map(link -> new Link(link.group(1), link.group(2)))
                .toList();
    }

    /** The fragment that GitHub gives each heading. */
    List<String> anchors() {
        return HEADING.matcher(prose()).results().map(Page::anchor).toList();
    }

    private static String anchor(MatchResult heading) {
        return heading.group(1)
                .toLowerCase(Locale.ROOT)
                .replaceAll("[^\\w -]", "")
                .replace(' ', '-');
    }
}
