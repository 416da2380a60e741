package gcbench;

import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.util.concurrent.atomic.AtomicInteger;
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

    /** When the iteration began. It is set before the workers are woken. */
    long startNs;

    private Driver(Job job, FileChannel requestLog) {
        this.job = job;
        this.requestLog = requestLog;
        workers = new Worker[job.threads];
        for (int id = 0; id < workers.length; id++) {
            workers[id] = new Worker(this, job, id);
        }
        meter = new Meter(workers);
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
            int iteration = 0;
            for (int step = System.in.read(); step == 'w' || step == 'm'; step = System.in.read()) {
                driver.iterate(iteration++);
            }
        }
        System.exit(0);
    }

    private void setUp() throws IOException, ReflectiveOperationException {
        long beganNs = System.nanoTime();
        // A dry run loads the meter's classes, which would else be the first iteration's work.
        meter.begin();
        meter.end(message);
        meter.describe(message.begin("ready"));
        for (Worker worker : workers) {
            worker.start();
        }
        wake(Worker.SET_UP);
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

    private void forceCycles() {
        while (true) {
            LockSupport.parkNanos(job.collectEveryNs);
            System.gc();
        }
    }

    /** Has every worker run an iteration, and waits for them. Unlike a lock or a latch, parking allocates nothing. */
    private void wake(int iteration) {
        running.set(workers.length);
        startNs = System.nanoTime();
        for (Worker worker : workers) {
            worker.order(iteration);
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

    private void iterate(int iteration) throws IOException, ReflectiveOperationException {
        message.begin("iteration");
        meter.begin();
        wake(iteration);
        long wallNs = System.nanoTime() - startNs;
        meter.end(message);

        long checksum = 0, mutatorCpuNs = 0, logged = 0;
        for (Worker worker : workers) {
            checksum += worker.checksum;
            mutatorCpuNs += worker.cpuNs;
            logged += worker.latencies.drain(latency, requestLog);
        }
        message.put("StartNs", startNs).put("WallNs", wallNs).put("MutatorCPUNs", mutatorCpuNs);
        message.put("Checksum", checksum).put("RequestsLogged", logged);
        message.put("PeakHeapBytes", Math.max(workers[0].peakHeapBytes, Meter.usedHeapBytes()));
        message.key("Latency").open('[');
        for (int bucket = 0; bucket < latency.length; bucket++) {
            if (latency[bucket] > 0) {
                message.open('[').number(bucket).number(latency[bucket]).close(']');
                latency[bucket] = 0;
            }
        }
        message.close(']').send();
    }
}
