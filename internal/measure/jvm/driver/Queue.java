package gcbench;

import java.io.IOException;

/** One thread's part of a program.Queue, with the bookkeeping of program.Ring. */
final class Queue {
    /** program.Queue. */
    static final class Plan {
        final long lifetimeBytes;
        final int slots;
        /** Each cohort's First, End, FromBytes and ToBytes. */
        final long[][] backlog;

        Plan(Job job) throws IOException {
            lifetimeBytes = job.nextLong();
            slots = job.nextInt();
            backlog = new long[job.nextInt()][];
            for (int i = 0; i < backlog.length; i++) {
                backlog[i] = new long[] {job.nextLong(), job.nextLong(), job.nextLong(), job.nextLong()};
            }
        }
    }

    private final Worker worker;
    private final Structure kept;
    private final Object[] slots;
    private final long[] dueBytes;
    private int oldest, count;

    /** Leaves the queue as earlier iterations would have. threads counts only those that have requests. */
    Queue(Job.Group group, Worker worker, int thread, int threads) {
        this.worker = worker;
        kept = group.kept;
        slots = new Object[group.queue.slots];
        dueBytes = new long[slots.length];
        long number = thread < threads ? thread : Long.MAX_VALUE;
        for (long[] cohort : group.queue.backlog) {
            long first = cohort[0], end = cohort[1], fromBytes = cohort[2], toBytes = cohort[3];
            for (; number < end; number += threads) {
                Object root = kept.buildAlone(worker.progress, worker.rand.below(kept.tape.length), worker.rand.value());
                push(root, fromBytes + (toBytes - fromBytes) / (2 * (end - first)) * (2 * (number - first) + 1));
                worker.builtInSetUp();
            }
        }
    }

    void push(Object root, long due) {
        if (count == slots.length) {
            dropOldest();
        }
        int slot = oldest + count < slots.length ? oldest + count : oldest + count - slots.length;
        count++;
        dueBytes[slot] = due;
        slots[slot] = root;
    }

    void dropDue(long clockBytes) {
        while (count > 0 && dueBytes[oldest] <= clockBytes) {
            dropOldest();
        }
    }

    private void dropOldest() {
        worker.readAll(kept, slots[oldest]);
        slots[oldest] = null;
        count--;
        oldest = oldest + 1 < slots.length ? oldest + 1 : 0;
    }
}
