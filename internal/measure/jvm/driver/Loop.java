package gcbench;

import java.io.IOException;

/**
 * One thread's part of program.Loop. Each operation has a method of its own, so that the compiler
 * sees a loop as plain as one written by hand.
 */
final class Loop extends Padding {
    // program.Operation.
    private static final int CHASE = 0, SUM = 1, REREAD = 2, STORE_YOUNG = 3, STORE_OLD = 4, STORE_PRIMITIVE = 6;

    static final class Plan {
        final int operation, count, slots, stride;

        Plan(Job job) throws IOException {
            operation = job.nextInt();
            count = job.nextInt();
            slots = job.nextInt();
            stride = job.nextInt();
        }
    }

    /** program.RingNode. Its field is typed, so that following it takes no cast. */
    private static final class RingNode {
        int value;
        RingNode next = this;
    }

    private final Plan plan;
    private Object[] refs;
    private int[] ints;
    /** Where a chase goes on from. It is volatile so that a reread cannot be lifted out of its loop. */
    private volatile RingNode node;
    private byte[] oldLeaf;
    private int slot;

    Loop(Plan plan, Rand rand) {
        this.plan = plan;
        int base = rand.value();
        if (plan.operation == SUM || plan.operation == STORE_PRIMITIVE) {
            ints = new int[plan.slots];
            for (int i = 0; i < ints.length; i++) {
                ints[i] = Rand.valueOf(base, i);
            }
            return;
        }
        refs = new Object[plan.slots];
        if (plan.operation == CHASE || plan.operation == REREAD) {
            for (int i = 0; i < refs.length; i++) {
                RingNode made = new RingNode();
                made.value = Rand.valueOf(base, i);
                refs[i] = made;
            }
            node = (RingNode) refs[0];
        } else if (plan.operation == STORE_YOUNG) {
            for (int i = 0; i < refs.length; i++) {
                refs[i] = Bytes.leaf(Rand.valueOf(base, i));
            }
        } else if (plan.operation == STORE_OLD) {
            oldLeaf = Bytes.leaf(base);
        }
    }

    /** Joins the nodes into one ring, by Sattolo's algorithm, and returns whether there were any to join. */
    boolean shuffleRing(Rand rand) {
        if (plan.operation != CHASE) {
            return false;
        }
        for (int i = refs.length - 1; i > 0; i--) {
            RingNode a = (RingNode) refs[i];
            RingNode b = (RingNode) refs[rand.below(i)];
            RingNode afterA = a.next;
            a.next = b.next;
            b.next = afterA;
        }
        return true;
    }

    /** Does a request's operations, and returns the value to fold. */
    int run(int base) {
        switch (plan.operation) {
            case CHASE:
                node = chase(node, plan.count);
                return node.value;
            case SUM:
                return sum();
            case REREAD:
                return reread(plan.count);
            case STORE_PRIMITIVE:
                slot = storePrimitive(ints, slot, plan.stride, plan.count, base);
                return ints[slot];
            case STORE_YOUNG:
                slot = storeYoung(refs, slot, plan.stride, plan.count, base);
                return Bytes.value(refs[slot]);
            case STORE_OLD:
                slot = storeOld(refs, slot, plan.stride, plan.count, oldLeaf);
                return Bytes.value(refs[slot]);
            default:
                slot = storeNull(refs, slot, plan.stride, plan.count);
                return refs[slot] == null ? 0 : 1;
        }
    }

    private static RingNode chase(RingNode node, int count) {
        for (int i = 0; i < count; i++) {
            node = node.next;
        }
        return node;
    }

    private int sum() {
        int total = 0;
        for (int left = plan.count; left > 0; ) {
            int run = Math.min(left, ints.length - slot);
            total += sum(ints, slot, slot + run);
            left -= run;
            slot = (slot + run) % ints.length;
        }
        return total;
    }

    private static int sum(int[] ints, int from, int to) {
        int total = 0;
        for (int i = from; i < to; i++) {
            total += ints[i];
        }
        return total;
    }

    private int reread(int count) {
        int total = 0;
        for (int i = 0; i < count; i++) {
            total += node.value;
        }
        return total;
    }

    private static int nextSlot(int slot, int stride, int slots) {
        slot += stride;
        return slot >= slots ? slot - slots : slot;
    }

    private static int storePrimitive(int[] ints, int slot, int stride, int count, int base) {
        for (int i = 0; i < count; i++) {
            slot = nextSlot(slot, stride, ints.length);
            ints[slot] = base + i;
        }
        return slot;
    }

    private static int storeYoung(Object[] refs, int slot, int stride, int count, int base) {
        for (int i = 0; i < count; i++) {
            slot = nextSlot(slot, stride, refs.length);
            refs[slot] = Bytes.leaf(base + i);
        }
        return slot;
    }

    private static int storeOld(Object[] refs, int slot, int stride, int count, byte[] leaf) {
        for (int i = 0; i < count; i++) {
            slot = nextSlot(slot, stride, refs.length);
            refs[slot] = leaf;
        }
        return slot;
    }

    private static int storeNull(Object[] refs, int slot, int stride, int count) {
        for (int i = 0; i < count; i++) {
            slot = nextSlot(slot, stride, refs.length);
            refs[slot] = null;
        }
        return slot;
    }
}
