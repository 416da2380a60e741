import java.lang.management.ManagementFactory;

/**
 * The workloads of bench_test.go as a Java programmer would write them, with no tables to walk.
 * It prints the least CPU time of an iteration, in nanoseconds.
 */
public class Plain {
    static class Small { int value; Small left, right; }
    static class Medium extends Small { long p0; }
    static class Large extends Small { long p0, p1, p2, p3, p4, p5, p6, p7, p8, p9, p10, p11, p12, p13, p14, p15, p16, p17, p18, p19, p20, p21, p22; }

    static final int OBJECTS = 3000;
    static long result;

    static void sink(Object unused) {}

    static long fold(long hash, int value) { return (hash + Integer.toUnsignedLong(value) + 1) * 0x9e3779b97f4a7c15L; }

    static Small mixed(int i) {
        int tenth = i % 10;
        return tenth < 5 ? new Small() : tenth < 8 ? new Medium() : new Large();
    }

    static Small tree(int i, int count, boolean mix) {
        Small node = mix ? mixed(i) : new Medium();
        node.value = i * 0x9e3779b9;
        if (2 * i + 1 < count) node.left = tree(2 * i + 1, count, mix);
        if (2 * i + 2 < count) node.right = tree(2 * i + 2, count, mix);
        return node;
    }

    static long read(long hash, Small node) {
        hash = fold(hash, node.value);
        if (node.left != null) hash = read(hash, node.left);
        return node.right == null ? hash : read(hash, node.right);
    }

    static long list() {
        Small first = new Medium(), last = first;
        for (int i = 1; i < OBJECTS; i++) {
            Small next = new Medium();
            next.value = i * 0x9e3779b9;
            last.left = next;
            last = next;
        }
        long hash = 0;
        for (Small node = first; node != null; node = node.left) hash = fold(hash, node.value);
        return hash;
    }

    static long shop() {
        Small kept = tree(0, OBJECTS / 10, true);
        for (int i = OBJECTS / 10; i < OBJECTS; i++) sink(mixed(i));
        return read(0, kept);
    }

    /** 12 MiB of requests. */
    static final Small[] recent = new Small[66];
    static int oldest;

    static long lasting() {
        long hash = recent[oldest] == null ? 0 : read(0, recent[oldest]);
        recent[oldest] = tree(0, OBJECTS / 10, true);
        oldest = (oldest + 1) % recent.length;
        for (int i = OBJECTS / 10; i < OBJECTS; i++) sink(mixed(i));
        return hash;
    }

    static long text() {
        for (int i = 0; i < OBJECTS; i++) sink(new byte[i % 2 == 0 ? 16 : 80]);
        return 0;
    }

    static long serve(String workload) {
        switch (workload) {
            case "list": return list();
            case "tree": return read(0, tree(0, OBJECTS, false));
            case "shop": return shop();
            case "lasting": return lasting();
            default: return text();
        }
    }

    public static void main(String[] args) {
        int requests = Integer.parseInt(args[1]);
        long leastNs = Long.MAX_VALUE;
        for (int iteration = Integer.parseInt(args[2]); iteration > 0; iteration--) {
            long beforeNs = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
            for (int request = 0; request < requests; request++) result += serve(args[0]);
            leastNs = Math.min(leastNs, ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - beforeNs);
        }
        System.out.println(leastNs);
    }
}
