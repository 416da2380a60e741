package gcbench;

import java.io.IOException;

/** Builds and reads one of the program's structures. Threads share it, so it never changes. */
final class Structure {
    // program.Kind and program.Shape.
    private static final int NODE = 1, BYTE_ARRAY = 2;
    private static final int FLAT = 0, TREE = 2, CYCLE = 3;
    /** program.KeptBatch. */
    private static final int KEPT_BATCH = 32;

    final int count;
    private final int temporaries;
    private final int shape;
    private final int refs;
    private final int kind;
    private final boolean hasSpine;
    /** For each class, its type in Nodes or its array's length. */
    private final int[] holders;
    /** For each class, the length of its payload, or 0. */
    private final int[] payloads;
    private final boolean hasPayloads;
    /** Says that the objects are nodes alone, the common case, which has faster paths. */
    private final boolean plainNodes;
    /** The class at each place or, for plain nodes, its type. */
    final byte[] tape;

    /** How far one thread has come in a structure. */
    static final class Progress extends Padding {
        private int start, base, temporaries, kept, discarded;
    }

    Structure(Job job) throws IOException {
        count = job.nextInt();
        temporaries = job.nextInt();
        shape = job.nextInt();
        refs = job.nextInt();
        kind = job.nextInt();
        hasSpine = shape == FLAT && count > 1;
        holders = new int[job.nextInt()];
        payloads = new int[holders.length];
        boolean any = false;
        for (int i = 0; i < holders.length; i++) {
            holders[i] = job.nextInt();
            payloads[i] = job.nextInt();
            any |= payloads[i] > 0;
        }
        hasPayloads = any;
        plainNodes = kind == NODE && !hasPayloads;
        byte[] read = new byte[job.nextInt()];
        for (int i = 0; i < read.length; i++) {
            int index = job.nextInt();
            read[i] = (byte) (plainNodes ? holders[index] : index);
        }
        tape = job.share(read);
    }

    private Object field(Object object, int i) {
        return kind == NODE ? ((Node) object).get(i) : ((Object[]) object)[i];
    }

    private void setField(Object object, int i, Object to) {
        if (kind == NODE) {
            ((Node) object).set(i, to);
        } else {
            ((Object[]) object)[i] = to;
        }
    }

    /** A reference array has its value in its payload. */
    private int value(Object object) {
        if (kind == NODE) {
            return ((Node) object).value;
        }
        return Bytes.value(kind == BYTE_ARRAY ? object : ((Object[]) object)[refs]);
    }

    /** Makes the object at a place on the tape. */
    private Object allocate(int place) {
        int index = tape[place & (tape.length - 1)];
        if (plainNodes) {
            return Nodes.allocate(index);
        }
        int holder = holders[index];
        Object object = kind == NODE ? Nodes.allocate(holder) : kind == BYTE_ARRAY ? new byte[holder] : new Object[holder];
        if (hasPayloads && payloads[index] > 0) {
            setField(object, refs, new byte[payloads[index]]);
        }
        return object;
    }

    /** Counts an object that is about to be kept, and allocates the temporaries that go before it. */
    private void mixInTemporaries(Progress p) {
        if (p.temporaries > 0 && (p.kept++ & (KEPT_BATCH - 1)) == 0) {
            discard(p, (int) (p.temporaries * (p.kept - 1L) / count));
        }
    }

    private Object keep(Progress p, int i) {
        mixInTemporaries(p);
        Object object = allocate(p.start + i);
        int value = Rand.valueOf(p.base, i);
        if (kind == NODE) {
            ((Node) object).value = value;
        } else {
            Bytes.setValue(kind == BYTE_ARRAY ? object : ((Object[]) object)[refs], value);
        }
        return object;
    }

    /** Allocates temporaries until there have been that many. */
    private void discard(Progress p, int due) {
        int place = p.start + count + p.discarded;
        int left = due - p.discarded;
        p.discarded = due;
        if (plainNodes) {
            discardNodes(tape, place, left);
        } else if (kind == BYTE_ARRAY) {
            discardBytes(tape, holders, place, left);
        } else {
            for (int i = 0; i < left; i++) {
                sink(allocate(place + i));
            }
        }
    }

    private static void discardNodes(byte[] types, int place, int count) {
        for (int i = 0; i < count; i++) {
            sink(Nodes.allocate(types[(place + i) & (types.length - 1)]));
        }
    }

    private static void discardBytes(byte[] tape, int[] lengths, int place, int count) {
        for (int i = 0; i < count; i++) {
            sink(new byte[lengths[tape[(place + i) & (tape.length - 1)]]]);
        }
    }

    /**
     * A flag hides from the compiler that this does nothing, so it must allocate every temporary.
     * Storing them in a field would do that too, but would add a write barrier to each.
     */
    private static void sink(Object unused) {}

    /** Returns the root of a new structure, or null if it keeps nothing. */
    Object build(Progress p, int start, int base) {
        return build(p, start, base, temporaries);
    }

    /** The same, with none of its temporaries. */
    Object buildAlone(Progress p, int start, int base) {
        return build(p, start, base, 0);
    }

    private Object build(Progress p, int start, int base, int withTemporaries) {
        p.temporaries = withTemporaries;
        p.start = start;
        p.base = base;
        p.kept = 0;
        p.discarded = 0;
        Object root = count == 0 ? null : hasSpine ? buildSpine(p) : buildLinked(p);
        discard(p, withTemporaries);
        return root;
    }

    private Object buildSpine(Progress p) {
        Object[] spine = new Object[count];
        for (int i = 0; i < spine.length; i++) {
            spine[i] = keep(p, i);
        }
        return spine;
    }

    private Object buildLinked(Progress p) {
        if (isBinaryTree()) {
            return buildBinary(p, 0);
        }
        Object root = keep(p, 0);
        if (shape == TREE) {
            branch(p, root, 1);
            return root;
        }
        Object last = root;
        for (int i = 1; i < count; i++) {
            Object next = keep(p, i);
            setField(last, 0, next);
            last = next;
        }
        if (shape == CYCLE) {
            setField(last, 0, root);
        }
        return root;
    }

    /** A binary tree is walked with no loop over its fields, which would double its cost. */
    private boolean isBinaryTree() {
        return shape == TREE && refs == 2 && kind == NODE;
    }

    private Node buildBinary(Progress p, int i) {
        Node.Of2 node = (Node.Of2) keep(p, i);
        if (2 * i + 1 < count) {
            node.f0 = buildBinary(p, 2 * i + 1);
        }
        if (2 * i + 2 < count) {
            node.f1 = buildBinary(p, 2 * i + 2);
        }
        return node;
    }

    private static long readBinary(long hash, Node.Of2 node) {
        hash = Rand.fold(hash, node.value);
        if (node.f0 != null) {
            hash = readBinary(hash, (Node.Of2) node.f0);
        }
        return node.f1 == null ? hash : readBinary(hash, (Node.Of2) node.f1);
    }

    /** Returns the number of object i's first child in a tree, or count if it has none. */
    private int firstChild(int i) {
        return (int) Math.min((long) refs * i + 1, count);
    }

    private void branch(Progress p, Object parent, int first) {
        for (int i = first, end = Math.min(first + refs, count); i < end; i++) {
            Object child = keep(p, i);
            setField(parent, i - first, child);
            int next = firstChild(i);
            if (next < count) {
                branch(p, child, next);
            }
        }
    }

    /** Folds every object's value into the hash, in the order of building. */
    long readAll(long hash, Object root) {
        if (root == null) {
            return hash;
        }
        if (hasSpine) {
            for (Object object : (Object[]) root) {
                hash = Rand.fold(hash, value(object));
            }
            return hash;
        }
        if (isBinaryTree()) {
            return readBinary(hash, (Node.Of2) root);
        }
        hash = Rand.fold(hash, value(root));
        if (shape == TREE) {
            return readChildren(hash, root, 1);
        }
        for (int i = 1; i < count; i++) {
            root = field(root, 0);
            hash = Rand.fold(hash, value(root));
        }
        return hash;
    }

    private long readChildren(long hash, Object parent, int first) {
        for (int i = first, end = Math.min(first + refs, count); i < end; i++) {
            Object child = field(parent, i - first);
            hash = Rand.fold(hash, value(child));
            int next = firstChild(i);
            if (next < count) {
                hash = readChildren(hash, child, next);
            }
        }
        return hash;
    }

    /** Follows one path down from the root, in at most that many loads, and returns the loads left. */
    int descend(Worker w, Object object, int loads) {
        if (hasSpine) {
            if (loads == 0) {
                return 0;
            }
            w.fold(value(((Object[]) object)[w.rand.below(count)]));
            return loads - 1;
        }
        for (int i = 0; ; loads--) {
            w.fold(value(object));
            if (loads == 0) {
                return 0;
            }
            int field = shape == TREE ? w.rand.below(refs) : 0;
            i = shape == TREE ? firstChild(i) + field : i + 1;
            if (i >= count) {
                return loads;
            }
            object = field(object, field);
        }
    }
}
