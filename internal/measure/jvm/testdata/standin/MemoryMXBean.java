package java.lang.management;

/** Stands in for the interface of JDK 26. Each reading is the property "step" above the last, or -1 if that is 0. */
public interface MemoryMXBean extends PlatformManagedObject {
    long[] TOTAL = {0};

    default long getTotalGcCpuTime() {
        long step = Long.getLong("step");
        return step == 0 ? -1 : (TOTAL[0] += step);
    }
}
