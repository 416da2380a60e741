package gcbench;

/** The generator and the hashes of internal/model/program/random.go, bit for bit. */
final class Rand extends Padding {
    private static final long GOLDEN_GAMMA = 0x9e3779b97f4a7c15L;

    private long state;

    void key(Job job, int iteration, int request) {
        long key = mix(job.seed + GOLDEN_GAMMA);
        key = mix(key + job.fork + GOLDEN_GAMMA);
        key = mix(key + iteration + GOLDEN_GAMMA);
        state = mix(key + request + GOLDEN_GAMMA);
    }

    long next() {
        return mix(state += GOLDEN_GAMMA);
    }

    int value() {
        return (int) (next() >>> 32);
    }

    int below(int n) {
        return (int) ((next() >>> 32) * n >>> 32);
    }

    int zipf(int n) {
        while (true) {
            int first = 1 << below(Integer.SIZE - Integer.numberOfLeadingZeros(n));
            int rank = first + below(first);
            if (rank <= n) {
                return rank - 1;
            }
        }
    }

    static long mix(long z) {
        z = (z ^ z >>> 30) * 0xbf58476d1ce4e5b9L;
        z = (z ^ z >>> 27) * 0x94d049bb133111ebL;
        return z ^ z >>> 31;
    }

    static int valueOf(int base, int i) {
        return base + i * (int) (GOLDEN_GAMMA >>> 32);
    }

    static long fold(long hash, int value) {
        return (hash + Integer.toUnsignedLong(value) + 1) * GOLDEN_GAMMA;
    }

    /** A counted loop, which Serial and Parallel compile with no safepoint poll. */
    static long computeUnpolled(long state, int rounds) {
        for (int i = 0; i < rounds; i++) {
            state = (state ^ state >>> 29) * 0xbf58476d1ce4e5b9L;
        }
        return state;
    }

    /** The same rounds under an outer loop, whose uneven stride keeps its poll on every collector. */
    static long compute(long state, int rounds) {
        final int roundsBetweenPolls = 1000; // HotSpot's own LoopStripMiningIter
        while (rounds > 0) {
            int some = Math.min(rounds, roundsBetweenPolls);
            state = computeUnpolled(state, some);
            rounds -= some;
        }
        return state;
    }
}
