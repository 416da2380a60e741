package gcbench;

import java.util.concurrent.locks.LockSupport;

/** One thread that serves requests. It allocates only the program's objects. */
final class Worker extends Thread {
    /** What the driver can have the workers do. */
    enum Task { SET_UP, DROP_ALL, SERVE_PHASE }

    // program.SetUp and program.Backlogs.
    private static final int SET_UP = -1, BACKLOGS = -2;
    /** The gap between readings of the heap, as in the Go driver. */
    private static final long SAMPLE_EVERY_NS = 4_000_000;
    /** The step of program.Sequence. */
    private static final int GOLDEN_TURN = 0x9e3779b9;
    /** The program's one lock. Unlike a ReentrantLock, a monitor allocates nothing when threads meet at it. */
    private static final Object SERIAL = new Object();

    private final Driver driver;
    private final Job job;
    private final int id;
    /** Keeps the current request's structures alive. */
    private final Object[] held;
    /** Has an item or null for every group. */
    private final Queue[] queues;
    private final Pool[] pools;
    private Loop loop;
    private int setUpStructures;
    /** How many tasks the driver has set. */
    private volatile long ordered;

    // program.Sequence.
    private long clockBytes;
    private int turn;
    private final int[] credits;

    final Rand rand = new Rand();
    private final Rand arrivals = new Rand();
    final Structure.Progress progress = new Structure.Progress();
    final Latencies latencies;
    private long hash;
    /** Takes the result of the compute loop, so that it is not optimised away. */
    long computed;

    // The results of an iteration, which the driver resets.
    long checksum, cpuNs, peakHeapBytes;

    Worker(Driver driver, Job job, int id) {
        super("mutator-" + id);
        this.driver = driver;
        this.job = job;
        this.id = id;
        held = new Object[job.groups.length];
        queues = new Queue[job.groups.length];
        credits = new int[job.groups.length];
        pools = new Pool[job.pools.length];
        latencies = new Latencies(job);
    }

    void order(long tasks) {
        ordered = tasks;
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
        for (long done = 0; ; done++) {
            while (ordered == done) {
                LockSupport.park();
            }
            long cpuBeforeNs = Meter.threadCpuNs();
            if (driver.task == Task.SET_UP) {
                fillQueues();
                fillPools();
            } else if (driver.task == Task.DROP_ALL) {
                hash = 0;
                dropDue(Long.MAX_VALUE);
                checksum += Rand.mix(hash);
            } else {
                servePhase(driver.iteration, driver.phase);
            }
            cpuNs += Meter.threadCpuNs() - cpuBeforeNs;
            driver.finished();
        }
    }

    /** Lets the driver look at the heap now and then. */
    void builtInSetUp() {
        if (++setUpStructures % 16 == 0) {
            driver.avoidScavenge();
        }
    }

    private void fillQueues() {
        rand.key(job, BACKLOGS, id);
        turn = rand.value();
        for (int i = 0; i < credits.length; i++) {
            credits[i] = rand.value();
        }
        for (int i = 0; i < queues.length; i++) {
            if (job.groups[i].queue != null) {
                queues[i] = new Queue(job.groups[i], this, id, Math.min(job.threads, job.requests));
            }
        }
    }

    private void fillPools() {
        rand.key(job, SET_UP, id);
        for (int i = 0; i < pools.length; i++) {
            pools[i] = new Pool(job.pools[i], this, id);
        }
        if (job.loop != null) {
            loop = new Loop(job.loop, rand);
        }
    }

    private void servePhase(int iteration, Job.Phase phase) {
        // As program.Arrivals, this works out when the request numbered arrived comes, in mean gaps.
        arrivals.key(job, iteration, -1 - phase.first);
        int arrived = phase.first;
        double gaps = 0;
        long now = System.nanoTime();
        long sampleDueNs = now;
        for (int request = phase.first + Math.floorMod(id - phase.first, job.threads); request < phase.end; request += job.threads) {
            long dueNs = now;
            if (job.ratePerSecond > 0) {
                for (; job.poisson && arrived < request; arrived++) {
                    gaps -= Math.log((Integer.toUnsignedLong(arrivals.value()) + 0.5) / 0x1p32);
                }
                // Timing from the arrival counts a pause against the requests queued behind it.
                dueNs = driver.wokenNs + (long) (1e9 * (job.poisson ? gaps : request - phase.first) / job.ratePerSecond);
                sleepUntil(dueNs);
            }
            int kind = nextKind(phase);
            serve(iteration, request, job.kinds[kind]);
            now = System.nanoTime();
            int bucket = latencies.record(request, dueNs, now);
            if (driver.kindLatencies.length > 0) {
                driver.kindLatencies[kind].incrementAndGet(bucket);
            }
            if (id == 0 && now - sampleDueNs >= 0) {
                peakHeapBytes = Math.max(peakHeapBytes, Meter.usedHeapBytes());
                sampleDueNs = now + SAMPLE_EVERY_NS;
            }
        }
    }

    private static void sleepUntil(long dueNs) {
        for (long now = System.nanoTime(); dueNs - now > 0; now = System.nanoTime()) {
            LockSupport.parkNanos(dueNs - now);
        }
    }

    private int nextKind(Job.Phase phase) {
        turn += GOLDEN_TURN;
        int kind = 0;
        while (Integer.toUnsignedLong(turn) >= phase.bounds[kind]) {
            kind++;
        }
        return kind;
    }

    private boolean allocates(int group, int chance) {
        if (chance == 0) {
            return true;
        }
        credits[group] += chance;
        return Integer.compareUnsigned(credits[group], chance) < 0;
    }

    void fold(int value) {
        hash = Rand.fold(hash, value);
    }

    void readAll(Structure structure, Object root) {
        hash = structure.readAll(hash, root);
    }

    private void dropDue(long byBytes) {
        for (Queue queue : queues) {
            if (queue != null) {
                queue.dropDue(byBytes);
            }
        }
    }

    private void serve(int iteration, int request, Job.Kind kind) {
        rand.key(job, iteration, request);
        hash = rand.next();
        dropDue(clockBytes + kind.bytes / 2);
        for (int i = kind.firstGroup; i < kind.endGroup; i++) {
            Job.Group group = job.groups[i];
            if (allocates(i, group.chance)) {
                keep(i, group.kept.build(progress, rand.below(group.kept.tape.length), rand.value()));
            }
        }
        clockBytes += kind.bytes;
        for (Pool pool : pools) {
            pool.replace();
            pool.store();
            pool.load();
        }
        if (loop != null) {
            fold(loop.run(rand.value()));
        }
        takeTime(request, kind);
        for (int i = kind.firstGroup; i < kind.endGroup; i++) {
            readAll(job.groups[i].kept, held[i]);
            held[i] = null;
        }
        checksum += Rand.mix(hash);
    }

    private void keep(int group, Object root) {
        if (queues[group] == null) {
            held[group] = root;
        } else {
            queues[group].push(root, clockBytes + job.groups[group].queue.lifetimeBytes);
        }
    }

    /** Does the parts of a request that leave no mark on the heap or the checksum. */
    private void takeTime(int request, Job.Kind kind) {
        if (kind.waitNs > 0) {
            sleepUntil(System.nanoTime() + kind.waitNs);
        }
        computed = Rand.compute(hash, kind.computeRounds);
        if (job.unpolledRounds > 0 && request % job.unpolledEvery == 0) {
            computed = Rand.computeUnpolled(computed, job.unpolledRounds);
        }
        if (kind.serialRounds > 0) {
            synchronized (SERIAL) {
                computed = Rand.compute(computed, kind.serialRounds);
            }
        }
    }
}
