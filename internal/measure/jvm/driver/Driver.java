package gcbench;

import java.io.FileOutputStream;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryUsage;
import java.nio.channels.FileChannel;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.locks.LockSupport;

/**
 * Runs a program on this JVM, with real objects, and reports raw counters for each iteration. It is
 * the twin of the Go driver, and keeps to the language and library of Java 11.
 *
 * <p>Its one argument is a file for the times of the requests. With none, it only checks that it
 * can run, and prints the JVM's version.
 */
public final class Driver {
    private final Thread main = Thread.currentThread();
    private final AtomicInteger running = new AtomicInteger();
    private final Message message = new Message();
    private final int[] latency = new int[Latencies.BUCKETS];
    private final FileChannel requestLog;
    private final Job job;
    private final Worker[] workers;
    private final Meter meter;

    /** Is null on any other collector. */
    private final MemoryPoolMXBean parallelEden = findParallelEden();
    /** What the last full collection of set-up could not move out of that eden. */
    private long keptInEdenBytes;

    private long tasks;
    /** Is empty unless the program has several kinds of request. */
    final AtomicIntegerArray[] kindLatencies;

    // These are set before the workers are woken.
    Worker.Task task;
    int iteration;
    Job.Phase phase;
    long wokenNs;

    private Driver(Job job, FileChannel requestLog) {
        this.job = job;
        this.requestLog = requestLog;
        workers = new Worker[job.threads];
        for (int id = 0; id < workers.length; id++) {
            workers[id] = new Worker(this, job, id);
        }
        meter = new Meter(workers);
        kindLatencies = new AtomicIntegerArray[job.kinds.length > 1 ? job.kinds.length : 0];
        for (int kind = 0; kind < kindLatencies.length; kind++) {
            kindLatencies[kind] = new AtomicIntegerArray(Latencies.BUCKETS);
        }
    }

    public static void main(String[] args) throws IOException, ReflectiveOperationException {
        Thread.setDefaultUncaughtExceptionHandler((thread, cause) -> {
            try {
                cause.printStackTrace();
            } finally {
                Runtime.getRuntime().halt(1);
            }
        });
        if (args.length == 0) {
            new Meter(new Worker[0]).describe(new Message());
            System.gc();
            System.out.println("gcbench " + System.getProperty("java.vm.name") + " " + System.getProperty("java.runtime.version"));
            return;
        }
        // Whatever else prints, such as an agent, must not land among the messages.
        System.setOut(System.err);
        if (!Proc.exists()) {
            // On Linux the kernel does this.
            ProcessHandle.current().parent().ifPresent(parent -> parent.onExit().thenRun(() -> Runtime.getRuntime().halt(1)));
        }
        try (FileOutputStream requestLog = new FileOutputStream(args[0])) {
            Driver driver = new Driver(new Job(System.in), requestLog.getChannel());
            driver.setUp();
            for (int step = System.in.read(); step == 'w' || step == 'm'; step = System.in.read()) {
                driver.iterate();
                driver.iteration++;
            }
        }
        System.exit(0);
    }

    private void setUp() throws IOException, ReflectiveOperationException {
        long beganNs = System.nanoTime();
        // A dry run loads the meter's classes, which would else be the first iteration's work.
        meter.begin();
        meter.read(message);
        meter.peakRssBytes();
        meter.describe(message.begin("ready"));
        for (Worker worker : workers) {
            worker.start();
        }
        wake(Worker.Task.SET_UP);
        for (Worker worker : workers) {
            worker.adoptSharedPools(workers[0]);
        }
        // Ending set-up with a full collection starts every fork from the same heap.
        for (int i = 0; i < job.setUpCollections; i++) {
            System.gc();
        }
        boolean shuffled = false;
        for (Worker worker : workers) {
            shuffled |= worker.shuffleRing();
        }
        if (shuffled) {
            System.gc();
        }
        if (job.collectEveryNs > 0) {
            new Thread(this::forceCycles, "force-cycles").start();
        }
        message.put("SetUpNs", System.nanoTime() - beganNs).send();
    }

    /**
     * Set-up keeps all that it builds, so a scavenge would promote a whole eden. Parallel would then expect as
     * much of every scavenge, and in a tight heap never try another. A program starts up more gently.
     */
    void avoidScavenge() {
        if (parallelEden != null) {
            synchronized (parallelEden) {
                MemoryUsage usage = parallelEden.getUsage();
                if (usage.getUsed() - keptInEdenBytes > (usage.getCommitted() - keptInEdenBytes) / 2) {
                    System.gc();
                    keptInEdenBytes = parallelEden.getUsage().getUsed();
                }
            }
        }
    }

    private static MemoryPoolMXBean findParallelEden() {
        for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
            if (pool.getName().equals("PS Eden Space")) {
                return pool;
            }
        }
        return null;
    }

    private void forceCycles() {
        while (true) {
            LockSupport.parkNanos(job.collectEveryNs);
            System.gc();
        }
    }

    /** Has every worker do a task, and waits for them. Unlike a lock or a latch, parking allocates nothing. */
    private void wake(Worker.Task next) {
        running.set(workers.length);
        task = next;
        tasks++;
        wokenNs = System.nanoTime();
        for (Worker worker : workers) {
            worker.order(tasks);
        }
        while (running.get() > 0) {
            LockSupport.park();
        }
    }

    void finished() {
        if (running.decrementAndGet() == 0) {
            LockSupport.unpark(main);
        }
    }

    private void iterate() throws IOException, ReflectiveOperationException {
        message.begin("iteration").key("Phases").open('[');
        for (Worker worker : workers) {
            worker.checksum = 0;
            worker.cpuNs = 0;
            worker.peakHeapBytes = 0;
        }
        meter.begin();
        long startNs = System.nanoTime();
        for (Job.Phase next : job.phases) {
            if (next.restart) {
                wake(Worker.Task.DROP_ALL);
                System.gc();
            }
            phase = next;
            wake(Worker.Task.SERVE_PHASE);
            long wallNs = System.nanoTime() - startNs;
            meter.read(message.open('{').put("WallNs", wallNs));
            message.close('}');
        }
        message.close(']').put("StartNs", startNs).put("PeakRSSBytes", meter.peakRssBytes());

        long checksum = 0, mutatorCpuNs = 0, logged = 0;
        for (Worker worker : workers) {
            checksum += worker.checksum;
            mutatorCpuNs += worker.cpuNs;
            logged += worker.latencies.drain(latency, requestLog);
        }
        message.put("MutatorCPUNs", mutatorCpuNs).put("Checksum", checksum).put("RequestsLogged", logged);
        message.put("PeakHeapBytes", Math.max(workers[0].peakHeapBytes, Meter.usedHeapBytes()));
        message.key("Latency");
        drainLatency();
        message.key("KindLatency").open('[');
        for (AtomicIntegerArray counts : kindLatencies) {
            for (int bucket = 0; bucket < latency.length; bucket++) {
                latency[bucket] = counts.getAndSet(bucket, 0);
            }
            drainLatency();
        }
        message.close(']').send();
    }

    private void drainLatency() {
        message.open('[');
        for (int bucket = 0; bucket < latency.length; bucket++) {
            if (latency[bucket] > 0) {
                message.open('[').number(bucket).number(latency[bucket]).close(']');
                latency[bucket] = 0;
            }
        }
        message.close(']');
    }
}
