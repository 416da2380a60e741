package gcbench;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;

/** What one fork is to do. It arrives as a JSON array of integers, in the order of job.go. */
final class Job {
    private final InputStream in;

    final long seed;
    final int fork;
    final int setUpCollections;
    final int requests;
    final int threads;
    final int computeRounds;
    final double ratePerSecond;
    final int unpolledRounds;
    final int unpolledEvery;
    final Structure[] groups;
    final Pool.Plan[] pools;
    final long collectEveryNs;
    /** Null if the program has no loop. */
    final Loop.Plan loop;

    Job(InputStream in) throws IOException {
        this.in = in;
        seed = nextLong();
        fork = nextInt();
        setUpCollections = nextInt();
        requests = nextInt();
        threads = nextInt();
        computeRounds = nextInt();
        ratePerSecond = Double.longBitsToDouble(nextLong());
        unpolledRounds = nextInt();
        unpolledEvery = nextInt();
        groups = new Structure[nextInt()];
        for (int i = 0; i < groups.length; i++) {
            groups[i] = new Structure(this);
        }
        pools = new Pool.Plan[nextInt()];
        for (int i = 0; i < pools.length; i++) {
            pools[i] = new Pool.Plan(this);
        }
        collectEveryNs = nextLong();
        loop = nextBoolean() ? new Loop.Plan(this) : null;
        if (in.read() != '\n') {
            throw new IOException("the job is longer than its program");
        }
    }

    /** Reads a number, and the comma or bracket after it. */
    long nextLong() throws IOException {
        long value = 0;
        long sign = 1;
        for (int c = in.read(); c != ',' && c != ']'; c = in.read()) {
            if (c < 0) {
                throw new EOFException("the job is cut short");
            } else if (c == '-') {
                sign = -1;
            } else if (c != '[') {
                value = 10 * value + c - '0';
            }
        }
        return sign * value;
    }

    int nextInt() throws IOException {
        return Math.toIntExact(nextLong());
    }

    boolean nextBoolean() throws IOException {
        return nextLong() != 0;
    }
}
