package gcbench;

import java.io.IOException;

/**
 * One thread's part of a pool. A head is a Node.Of4 with the body in f0, a leaf in f1 and a link
 * in f2, as program.Head has them.
 */
final class Pool {
    // program.Evict.
    private static final int RANDOM = 1, ZIPF = 2, NEVER = 3;
    private static final int HEAD_LEAF = 1;

    /** program.Pool. */
    static final class Plan {
        final int[] entriesOfThread;
        final boolean shared, headed;
        final int replaceWhole;
        final long replaceFraction;
        final int evict, loads, young, old, clear, primitive, swap;
        final Structure entry;

        Plan(Job job) throws IOException {
            entriesOfThread = new int[job.threads];
            for (int i = 0; i < entriesOfThread.length; i++) {
                entriesOfThread[i] = job.nextInt();
            }
            shared = job.nextBoolean();
            headed = job.nextBoolean();
            replaceWhole = job.nextInt();
            replaceFraction = job.nextLong();
            evict = job.nextInt();
            loads = job.nextInt();
            young = job.nextInt();
            old = job.nextInt();
            clear = job.nextInt();
            primitive = job.nextInt();
            swap = job.nextInt();
            entry = new Structure(job);
        }
    }

    private final Plan plan;
    private final Worker worker;
    private final Rand rand;
    private Object[] table;
    /** Chains the entries that a pool adds and never evicts. */
    private Node.Of2 leaked;
    private long turn;

    Pool(Plan plan, Worker worker, int thread) {
        this.plan = plan;
        this.worker = worker;
        rand = worker.rand;
        table = new Object[plan.entriesOfThread[thread]];
        for (int slot = 0; slot < table.length; slot++) {
            table[slot] = newEntry(slot);
            worker.builtInSetUp();
        }
    }

    void adoptIfShared(Pool filler) {
        if (plan.shared) {
            table = filler.table;
        }
    }

    /** The start may overflow: only its low bits place it on the tape. */
    private Object newEntry(int slot) {
        int base = rand.value();
        Object body = plan.entry.build(worker.progress, slot * plan.entry.count, base);
        if (!plan.headed) {
            return body;
        }
        Node.Of4 head = new Node.Of4();
        head.value = base;
        head.f0 = body;
        head.f1 = Bytes.leaf(base);
        return head;
    }

    private Object pick() {
        return table[rand.below(table.length)];
    }

    private Node.Of4 pickHead() {
        return (Node.Of4) pick();
    }

    void replace() {
        int count = plan.replaceWhole;
        if (plan.replaceFraction != 0 && Integer.toUnsignedLong(rand.value()) < plan.replaceFraction) {
            count++;
        }
        for (; count > 0; count--, turn++) {
            if (plan.evict == NEVER) {
                Object entry = newEntry((int) turn);
                Node.Of2 link = new Node.Of2();
                link.f0 = entry;
                link.f1 = leaked;
                leaked = link;
            } else {
                int n = table.length;
                int slot = plan.evict == RANDOM ? rand.below(n) : plan.evict == ZIPF ? rand.zipf(n) : (int) (turn % n);
                table[slot] = newEntry(slot);
            }
        }
    }

    void store() {
        for (int i = 0; i < plan.young; i++) {
            Node.Of4 head = pickHead();
            head.f1 = Bytes.leaf(rand.value());
        }
        for (int i = 0; i < plan.old; i++) {
            Node.Of4 head = pickHead();
            head.f2 = head.f0;
        }
        for (int i = 0; i < plan.clear; i++) {
            pickHead().f2 = null;
        }
        for (int i = 0; i < plan.primitive; i++) {
            Node.Of4 head = pickHead();
            head.value = rand.value();
        }
        for (int i = 0; i < plan.swap; i++) {
            Node.Of4 a = pickHead();
            Node.Of4 b = pickHead();
            Object leaf = a.f1;
            a.f1 = b.f1;
            b.f1 = leaf;
        }
    }

    void load() {
        for (int loads = plan.loads; loads > 0; ) {
            Object object = pick();
            loads--;
            if (plan.headed) {
                Node head = (Node) object;
                worker.fold(head.value);
                if (loads == 0) {
                    return;
                }
                int field = rand.below(4) % 3;
                object = head.get(field);
                loads--;
                if (object == null) {
                    continue;
                }
                if (field == HEAD_LEAF) {
                    worker.fold(Bytes.value(object));
                    continue;
                }
            }
            loads = plan.entry.descend(worker, object, loads);
        }
    }
}
