package gcbench;

import java.util.concurrent.locks.LockSupport;

/** One thread that serves requests. It allocates only the program's objects. */
final class Worker extends Thread {
    /** program.SetUp. */
    static final int SET_UP = -1;
    /** The gap between readings of the heap, as in the Go driver. */
    private static final long SAMPLE_EVERY_NS = 4_000_000;

    private final Driver driver;
    private final Job job;
    private final int id;
    /** Keeps the current request's structures alive. */
    private final Object[] held;
    private final Pool[] pools;
    private Loop loop;
    /** The iteration to run, once it is past the last that this thread ran. */
    private volatile int ordered = SET_UP - 1;

    final Rand rand = new Rand();
    final Structure.Progress progress = new Structure.Progress();
    final Latencies latencies;
    private long hash;
    /** Takes the result of the compute loop, so that it is not optimised away. */
    long computed;

    // The results of an iteration.
    long checksum, cpuNs, peakHeapBytes;

    Worker(Driver driver, Job job, int id) {
        super("mutator-" + id);
        this.driver = driver;
        this.job = job;
        this.id = id;
        held = new Object[job.groups.length];
        pools = new Pool[job.pools.length];
        latencies = new Latencies(job);
    }

    void order(int iteration) {
        ordered = iteration;
        LockSupport.unpark(this);
    }

    void adoptSharedPools(Worker filler) {
        for (int i = 0; i < pools.length; i++) {
            pools[i].adoptIfShared(filler.pools[i]);
        }
    }

    boolean shuffleRing() {
        return loop != null && loop.shuffleRing(rand);
    }

    @Override
    public void run() {
        for (int iteration = SET_UP; ; iteration++) {
            while (ordered < iteration) {
                LockSupport.park();
            }
            long cpuBeforeNs = Meter.threadCpuNs();
            if (iteration == SET_UP) {
                fill();
            } else {
                serveAll(iteration);
            }
            cpuNs = Meter.threadCpuNs() - cpuBeforeNs;
            driver.finished();
        }
    }

    private void fill() {
        rand.key(job, SET_UP, id);
        for (int i = 0; i < pools.length; i++) {
            pools[i] = new Pool(job.pools[i], this, id);
        }
        if (job.loop != null) {
            loop = new Loop(job.loop, rand);
        }
    }

    private void serveAll(int iteration) {
        checksum = 0;
        peakHeapBytes = 0;
        long now = System.nanoTime();
        long sampleDueNs = now;
        for (int request = id; request < job.requests; request += job.threads) {
            long dueNs = now;
            if (job.ratePerSecond > 0) {
                // Timing from the arrival counts a pause against the requests queued behind it.
                dueNs = driver.startNs + (long) (request * 1e9 / job.ratePerSecond);
                for (; dueNs - now > 0; now = System.nanoTime()) {
                    LockSupport.parkNanos(dueNs - now);
                }
            }
            serve(iteration, request);
            now = System.nanoTime();
            latencies.record(request, dueNs, now);
            if (id == 0 && now - sampleDueNs >= 0) {
                peakHeapBytes = Math.max(peakHeapBytes, Meter.usedHeapBytes());
                sampleDueNs = now + SAMPLE_EVERY_NS;
            }
        }
    }

    void fold(int value) {
        hash = Rand.fold(hash, value);
    }

    private void serve(int iteration, int request) {
        rand.key(job, iteration, request);
        hash = rand.next();
        for (int i = 0; i < held.length; i++) {
            Structure group = job.groups[i];
            held[i] = group.build(progress, rand.below(group.tape.length), rand.value());
        }
        for (Pool pool : pools) {
            pool.replace();
            pool.store();
            pool.load();
        }
        if (loop != null) {
            fold(loop.run(rand.value()));
        }
        computed = Rand.compute(hash, job.computeRounds);
        if (job.unpolledRounds > 0 && request % job.unpolledEvery == 0) {
            computed = Rand.computeUnpolled(computed, job.unpolledRounds);
        }
        for (int i = 0; i < held.length; i++) {
            hash = job.groups[i].readAll(hash, held[i]);
            held[i] = null;
        }
        checksum += Rand.mix(hash);
    }
}
