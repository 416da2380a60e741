package gcbench;

import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.OperatingSystemMXBean;
import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;
import java.lang.reflect.Method;
import java.util.Map;

/** Reads the JVM's and the kernel's counters, just before an iteration and just after each of its phases. */
final class Meter {
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    private final OperatingSystemMXBean system = (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
    private final MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
    private final Method totalGcCpuTime = findTotalGcCpuTime();
    private final Proc proc = new Proc();
    private final long[] workerIds;

    private Map<String, Long> threadsBeforeNs;
    private long processBeforeNs, gcBeforeNs, allocatedBeforeBytes;

    @SuppressWarnings("deprecation") // JDK 11 has no threadId
    Meter(Worker[] workers) {
        workerIds = new long[workers.length];
        for (int i = 0; i < workers.length; i++) {
            workerIds[i] = workers[i].getId();
        }
    }

    /** JDK 26 added it. */
    private static Method findTotalGcCpuTime() {
        try {
            return MemoryMXBean.class.getMethod("getTotalGcCpuTime");
        } catch (NoSuchMethodException older) {
            return null;
        }
    }

    /** Reading a thread's own clock also brings its schedstat up to date, which else lags by up to a tick. */
    static long threadCpuNs() {
        return THREADS.getCurrentThreadCpuTime();
    }

    static long usedHeapBytes() {
        Runtime runtime = Runtime.getRuntime();
        return runtime.totalMemory() - runtime.freeMemory();
    }

    private long gcCpuNs() throws ReflectiveOperationException {
        return totalGcCpuTime == null ? -1 : (Long) totalGcCpuTime.invoke(memory);
    }

    private long allocatedBytes() {
        long total = 0;
        for (long bytes : THREADS.getThreadAllocatedBytes(workerIds)) {
            total += bytes;
        }
        return total;
    }

    void describe(Message ready) {
        HotSpotDiagnosticMXBean flags = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        ready.put("MaxHeapBytes", Long.parseLong(flags.getVMOption("MaxHeapSize").getValue()));
        ready.put("Processors", Runtime.getRuntime().availableProcessors());
        ready.key("AllowedCPUs").text(proc.status("Cpus_allowed_list:"));
    }

    void begin() throws ReflectiveOperationException {
        proc.resetPeakRss();
        allocatedBeforeBytes = allocatedBytes();
        threadCpuNs();
        threadsBeforeNs = proc.threadCpuNs();
        gcBeforeNs = gcCpuNs();
        processBeforeNs = system.getProcessCpuTime();
    }

    long peakRssBytes() {
        return proc.peakRssBytes();
    }

    /** Writes what the iteration has come to since it began. */
    void read(Message report) throws ReflectiveOperationException {
        long processNs = system.getProcessCpuTime();
        long gcNs = gcCpuNs();
        Map<String, Long> threadsNs = proc.threadCpuNs();
        report.put("ProcessCPUNs", processNs - processBeforeNs);
        report.put("GCCPUNs", gcNs < 0 || gcBeforeNs < 0 ? -1 : gcNs - gcBeforeNs);
        report.put("AllocBytes", allocatedBytes() - allocatedBeforeBytes);
        report.key("Threads").open('[');
        for (Map.Entry<String, Long> thread : threadsNs.entrySet()) {
            long ns = thread.getValue() - threadsBeforeNs.getOrDefault(thread.getKey(), 0L);
            if (ns > 0) {
                report.open('{').put("CPUNs", ns).key("Name").text(proc.threadName(thread.getKey())).close('}');
            }
        }
        report.close(']');
    }
}
