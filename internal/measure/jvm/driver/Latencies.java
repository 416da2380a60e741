package gcbench;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;

/** The times of one thread's requests in one iteration. */
final class Latencies {
    // The buckets of internal/analyze/histogram.
    private static final int SUB_BITS = 6, MAX_BITS = 44;
    static final int BUCKETS = (MAX_BITS - SUB_BITS + 1) << SUB_BITS;
    /** As in the Go driver, only this many of an iteration's requests are matched with pauses. */
    private static final int MAX_LOGGED = 1 << 16;

    private final int[] counts = new int[BUCKETS];
    /** When each request was due and when it ended. It is direct, to stay out of the measured heap. */
    private final ByteBuffer log;

    Latencies(Job job) {
        int share = Math.min(job.requests, MAX_LOGGED) / job.threads + 1;
        log = ByteBuffer.allocateDirect(2 * Long.BYTES * share).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Returns the bucket that the request fell in. */
    int record(int request, long dueNs, long endNs) {
        long ns = Math.min(Math.max(endNs - dueNs, 0), (1L << MAX_BITS) - 1);
        int shift = Math.max(Long.SIZE - Long.numberOfLeadingZeros(ns) - SUB_BITS - 1, 0);
        int bucket = (shift << SUB_BITS) + (int) (ns >> shift);
        counts[bucket]++;
        if (request < MAX_LOGGED) {
            log.putLong(dueNs).putLong(endNs);
        }
        return bucket;
    }

    /** Moves the counts into a total and the log into a file, and returns how many requests that held. */
    int drain(int[] total, FileChannel file) throws IOException {
        for (int i = 0; i < BUCKETS; i++) {
            total[i] += counts[i];
            counts[i] = 0;
        }
        int logged = log.position() / (2 * Long.BYTES);
        log.flip();
        while (log.hasRemaining()) {
            file.write(log);
        }
        log.clear();
        return logged;
    }
}
