package dev.singer4j.protocol;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Gathers notices, and adds up the rows of those that say the same. Any thread may use it.
 *
 * @hidden
 */
public final class Notices {
    /** A stream's further notices of one kind only add their rows to the last. */
    private static final int MOST_OF_A_KIND = 20;

    private record Subject(Notice.Kind kind, String stream) {}

    private final Map<Subject, List<Notice>> bySubject = new LinkedHashMap<>();

    public synchronized void add(Notice notice) {
        List<Notice> alike =
                bySubject.computeIfAbsent(new Subject(notice.kind(), notice.stream()), subject -> new ArrayList<>());
        for (int i = 0; i < alike.size(); i++) {
            Notice earlier = alike.get(i);
            if (earlier.detail().equals(notice.detail()) || i == MOST_OF_A_KIND - 1) {
                alike.set(
                        i,
                        new Notice(
                                earlier.kind(),
                                earlier.stream(),
                                earlier.rows() + notice.rows(),
                                earlier.detail(),
                                earlier.remedy()));
                return;
            }
        }
        alike.add(notice);
    }

    public synchronized List<Notice> all() {
        return bySubject.values().stream().flatMap(List::stream).toList();
    }

    /** Hands over all that it has, and is empty afterwards. */
    public synchronized List<Notice> drain() {
        List<Notice> all = all();
        bySubject.clear();
        return all;
    }
}
