import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;

/**
 * Reads a fork's flight recording, and prints the count, the mean and the median size of the objects
 * that its requests allocated. The fork must run without TLABs, so that each object is an event.
 */
public final class Sizes {
    public static void main(String[] args) throws IOException {
        Path recording = Path.of(args[0]);
        Instant setUpEnd = setUpEnd(recording);
        TreeMap<Long, Long> countBySize = new TreeMap<>();
        long objects = 0, bytes = 0;
        try (RecordingFile events = new RecordingFile(recording)) {
            while (events.hasMoreEvents()) {
                RecordedEvent event = events.readEvent();
                if (is(event, "jdk.ObjectAllocationOutsideTLAB") && event.getStartTime().isAfter(setUpEnd)
                        && event.getThread().getJavaName().startsWith("mutator")) {
                    long size = event.getLong("allocationSize");
                    countBySize.merge(size, 1L, Long::sum);
                    objects++;
                    bytes += size;
                }
            }
        }
        long below = 0;
        for (Map.Entry<Long, Long> size : countBySize.entrySet()) {
            below += size.getValue();
            if (2 * below >= objects) {
                System.out.println(objects + " " + bytes + " " + size.getKey() + " " + 100.0 * below / objects);
                return;
            }
        }
        throw new IOException(recording + " holds no request's object; record with -XX:-UseTLAB");
    }

    /** The driver fills its pools, and then calls System.gc. Events are not stored in order of time. */
    private static Instant setUpEnd(Path recording) throws IOException {
        try (RecordingFile events = new RecordingFile(recording)) {
            while (events.hasMoreEvents()) {
                RecordedEvent event = events.readEvent();
                if (is(event, "jdk.SystemGC")) {
                    return event.getEndTime();
                }
            }
        }
        throw new IOException(recording + " does not show where set-up ended; use JDK 17 or later");
    }

    private static boolean is(RecordedEvent event, String type) {
        return event.getEventType().getName().equals(type);
    }
}
