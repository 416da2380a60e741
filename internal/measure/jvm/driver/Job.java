package gcbench;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** What one fork is to do. It arrives as a JSON array of integers, in the order of job.go. */
final class Job {
    /** program.Group. */
    static final class Group {
        final Structure kept;
        final int chance;
        /** Null if the structure lives until its request ends. */
        final Queue.Plan queue;

        Group(Job job) throws IOException {
            kept = new Structure(job);
            chance = job.nextInt();
            queue = job.nextBoolean() ? new Queue.Plan(job) : null;
        }
    }

    /** program.RequestKind. */
    static final class Kind {
        final int firstGroup, endGroup, computeRounds, serialRounds;
        final long waitNs, bytes;

        Kind(Job job) throws IOException {
            firstGroup = job.nextInt();
            endGroup = job.nextInt();
            computeRounds = job.nextInt();
            serialRounds = job.nextInt();
            waitNs = job.nextLong();
            bytes = job.nextLong();
        }
    }

    /** program.Phase. */
    static final class Phase {
        final int first, end;
        final boolean restart;
        final long[] bounds;

        Phase(Job job) throws IOException {
            first = job.nextInt();
            end = job.nextInt();
            restart = job.nextBoolean();
            bounds = new long[job.kinds.length];
            for (int i = 0; i < bounds.length; i++) {
                bounds[i] = job.nextLong();
            }
        }
    }

    private final InputStream in;
    private final List<byte[]> tapes = new ArrayList<>();

    final long seed;
    final int fork;
    final int setUpCollections;
    final int requests;
    final int threads;
    final double ratePerSecond;
    final boolean poisson;
    final int unpolledRounds;
    final int unpolledEvery;
    final Group[] groups;
    final Kind[] kinds;
    final Phase[] phases;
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
        ratePerSecond = Double.longBitsToDouble(nextLong());
        poisson = nextBoolean();
        unpolledRounds = nextInt();
        unpolledEvery = nextInt();
        groups = new Group[nextInt()];
        for (int i = 0; i < groups.length; i++) {
            groups[i] = new Group(this);
        }
        kinds = new Kind[nextInt()];
        for (int i = 0; i < kinds.length; i++) {
            kinds[i] = new Kind(this);
        }
        phases = new Phase[nextInt()];
        for (int i = 0; i < phases.length; i++) {
            phases[i] = new Phase(this);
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

    /** Leaves the measured heap one copy of a tape that several structures have. */
    byte[] share(byte[] tape) {
        for (byte[] earlier : tapes) {
            if (Arrays.equals(earlier, tape)) {
                return earlier;
            }
        }
        tapes.add(tape);
        return tape;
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
