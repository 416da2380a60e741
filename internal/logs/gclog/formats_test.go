package gclog

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

type formatCase struct {
	name, log string
	want      []string
}

func checkCases(t *testing.T, cases []formatCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			events, _ := readText(t, c.log)
			if diff := cmp.Diff(c.want, brief(events)); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
		})
	}
}

var goCases = []formatCase{
	{"current", "gc 3 @2.000s 1%: 0.10+20+0.30 ms clock, 0.20+4/5/6+0.60 ms cpu, 8->9->3 MB, 9 MB goal, 0 MB stacks, 0 MB globals, 2 P (forced)", []string{
		"pause Sweep termination (forced) 100µs @2s", "concurrent Mark (forced) 20ms @2.0001s", "pause Mark termination (forced) 300µs @2.0201s",
		"cycle GC (forced) 20.4ms @2s 8192K->3072K live 3072K on Ps 800µs+4ms/5ms/6ms",
	}},
	{"1.5 has five phases", "gc 1 @1.000s 9%: 1+2+3+4+5 ms clock, 10+20+30+40/50/60+70 ms cpu, 4->4->1 MB, 4 MB goal, 4 P", []string{
		"pause Sweep termination 1ms @1s", "concurrent Mark 9ms @1.001s", "pause Mark termination 5ms @1.01s",
		"cycle GC 15ms @1s 4096K->1024K live 1024K on Ps 80ms+40ms/100ms/60ms",
	}},
	{"1.4 stops for it all", "gc2(1): 1+20+300+4 us, 0 -> 1 MB, 21 (22-1) objects, 2 goroutines, 15/0/0 sweeps", []string{"pause Collection 325µs"}},
	{"cut after the clock", "ready gc 1 @1.000s 0% (checking for goroutine leaks): 0+2+3 ms clock, 0+1/", []string{
		"pause Sweep termination 0s @1s", "concurrent Mark 2ms @1s", "pause Mark termination 3ms @1.002s", "cycle GC 5ms @1s", "unread line 1",
	}},
	{"torn by the application", "gc 1 @1.000s 0%: 0.012024/03/01 started\n+2+3 ms clock, 0+1/1/1+0 ms cpu, 4->4->1 MB, 5 MB goal, 2 P", []string{"unread line 1", "unread line 2"}},
	{"other lines", "scvg0: inuse: 49, idle: 3\ngc is slow today\ngc 5 times", nil},
}

var unifiedCases = []formatCase{
	{"a full collection inside a young one", `[1.000s][info][gc,start] GC(2) Pause Young (Allocation Failure)
[1.007s][info][gc] GC(3) Pause Full (Allocation Failure) 7M->1M(9M) 6.900ms
[1.007s][info][gc] GC(2) Pause Young (Allocation Failure) 7M->1M(9M) 7.000ms
[1.007s][info][gc,cpu] GC(2) User=0.01s Sys=0.02s Real=0.01s`, []string{"pause Full (Allocation Failure) 7ms @1s cpu 30ms 7168K->1024K"}},
	{"a full collection after a young one", `GC(4) Pause Young (Allocation Failure) 6M->6M(9M) 7ms
GC(5) Pause Full (System.gc()) 6M->2M(9M) 3,5ms`, []string{
		"pause Young (Allocation Failure) 7ms 6144K->6144K", "pause Full (System.gc()) 3.5ms 6144K->2048K",
	}},
	{"CMS", `[info][gc] GC(9) Concurrent Mark 2ms
[info][gc,cpu] GC(9) User=9.00s Sys=0.00s Real=0.00s
[info][gc] GC(11) Pause Young (CMS Final Remark) 3M->2M(9M) 2ms
[info][gc,cpu] GC(11) User=0.01s Sys=0.00s Real=0.00s
[info][gc] GC(9) Pause Remark 3M->2M(9M) 3ms
[info][gc,cpu] GC(9) User=0.02s Sys=0.00s Real=0.00s`, []string{"concurrent Mark 2ms", "pause Remark 3ms cpu 20ms 3072K->2048K"}},
	{"G1's phases lie in its cycle", `[info][gc] GC(1) Concurrent Mark Cycle
[info][gc] GC(2) To-space exhausted
[info][gc] GC(2) Pause Young (Mixed) (G1 Evacuation Pause) 3M->3M(9M) 1ms
[info][gc,marking] GC(1) Concurrent Mark (0.114s, 0.116s) 2ms
[info][gc,cpu] GC(2) User=0.01s Sys=0.00s Real=0.00s
[info][gc] GC(1) Concurrent Mark Cycle 5ms`, []string{
		"concurrent Mark nested 2ms", "pause Mixed (G1 Evacuation Pause) !to-space exhausted 1ms cpu 10ms 3072K->3072K", "concurrent Mark Cycle 5ms",
	}},
	{"ZGC's cycles overlap", `[1.000s] GC(6) Major Collection (Proactive)
[1.100s] GC(7) Minor Collection (High Usage)
[1.101s] GC(7) y: Pause Mark Start 1ms
[1.102s] GC(6) O: Pause Mark End 1ms
[1.200s] Allocation Stall (pool (1)) 50ms
[1.200s] GC(6) O: Relocation Stall (ZWorkerOld#0) 2ms
[1.200s] GC(7) Minor Collection (High Usage) 9M(90%)->5M(50%) 0.100s
[1.300s] GC(6) Major Collection (Proactive) 8M(80%)->4M(40%) 0.300s`, []string{
		"pause Mark Start young 1ms @1.1s", "stall pool (1) 50ms @1.15s", "relocation_stall ZWorkerOld#0 2ms @1.198s", "pause Mark End old 1ms @1.101s",
		"cycle Minor Collection young (High Usage) 100ms @1.1s 9216K->5120K", "cycle Major Collection (Proactive) 300ms @1s 8192K->4096K",
	}},
	{"ZGC's details and tables are no events", `[1.000s] GC(0) Garbage Collection (Warmup)
[1.001s] GC(0) Pause Roots Threads (ZWorker#0) 0.1ms
[1.001s] Allocation Stall (main)
[1.002s] GC(0) Concurrent Mark (ZWorker#0) 0.5ms
[1.003s] GC(0)      Live:         -     3M (4%)     2M (4%)     -     -
[1.003s]  Phase: Pause Mark End   0.01 / 0.02   ms
[1.003s] Pause Init Mark (G)    78 us
[1.004s] GC(0) Garbage Collection (Warmup) 9M(10%)->8M(8%)`, []string{"cycle Garbage Collection (Warmup) 4ms @1s 9216K->8192K live 2048K"}},
	{"joined without a newline", "[2.000s][info][gc] GC(0) Pause Remark 1ms[2.500s][info][gc] GC(0) Pause Cleanup 2ms", []string{
		"pause Remark 1ms @1.999s", "pause Cleanup 2ms @2.498s",
	}},
	{"cut and quoted lines", `[1.0s][info][gc] GC(0) Pause Young (Normal) 3M->2M(9M) 1.2
WARN slow: GC(0) Pause Young (Normal) 3M->2M(9M) 1.234ms
[1.0s] GC(1) Pause Init Mark 0.0`, []string{"unread line 1", "unread line 2", "unread line 3"}},
	{"the CPU table", `[9.000s][info][cpu] === CPU time Statistics ======
[9.000s][info][cpu]                    s       %  utilized
[9.000s][info][cpu]    Process
[9.000s][info][cpu]      Total                  40.5000  100.00       4.5
[9.000s][info][cpu]      Garbage Collection     10,1250   25,00       1,1
[9.000s][info][cpu]        GC Threads           10.0000   24.69       1.1
[9.000s][info][cpu] ==============================`, []string{"process_cpu @9s 10.125s of 40.5s"}},
	{"a cut CPU table", "=== CPU time Statistics ===\n  Total   40.5000  100.00  4.5\n  Garbage Collection  10.1", []string{"unread line 3"}},
}

var legacyCases = []formatCase{
	{"a concurrent phase inside a pause", `2.000: [GC 2.000: [ParNew (promotion failed): 9K->9K(9K), 0.01 secs]2.010: [CMS2.020: [CMS-concurrent-sweep: 0.005/0.020 secs] [Times: user=9.00 sys=0.00, real=0.02 secs]
 (concurrent mode failure): 80K->30K(90K), 0.49 secs] 89K->30K(99K), [CMS Perm : 2K->2K(6K)], 0.50 secs] [Times: user=0.40 sys=0.01, real=0.50 secs]`, []string{
		"concurrent sweep 20ms @2s", "pause Full !concurrent mode failure 500ms @2s cpu 410ms 89K->30K",
	}},
	{"a scavenge inside a remark", `5.000: [GC[YG occupancy: 5 K (9 K)]5.000: [GC5.000: [ParNew: 5K->1K(9K), 0.009 secs] 15K->11K(99K), 0.009 secs] [Times: user=0.11 sys=0.00, real=0.01 secs]
5.009: [Rescan (parallel) , 0.002 secs] [1 CMS-remark: 10K(90K)] 11K(99K), 0.023 secs] [Times: user=0.16 sys=0.00, real=0.02 secs]`, []string{
		"pause Remark 23ms @5s cpu 160ms 15K->11K",
	}},
	{"the application writes into a pause", `1,000: #7: [GC (Allocation Failure) [main] INFO got [B@1f and ]
[GC Monitor] all is well
 [PSYoungGen: 6K->1K(7K)] 8K->3K(25K), 0,0200000 secs]`, []string{"pause Young (Allocation Failure) 20ms @1s 8K->3K"}},
	{"G1", `3.000: [GC pause (G1 Humongous Allocation) (young) (initial-mark)
Desired survivor size 1 bytes, new threshold 15 (max 15)
 (to-space exhausted), 0.005 secs]
   [Parallel Time: 4.4 ms, GC Workers: 8]
      [GC Worker Start (ms): Min: 1.0]
   [Eden: 2.0M(2.0M)->0.0B(3.0M) Survivors: 0.0B->1024.0K Heap: 3.5M(9.0M)->1536.0K(9.0M)]
 [Times: user=0.03 sys=0.00, real=0.00 secs]
3.100: [GC concurrent-mark-end, 0.0500000]
3.100: [GC remark 3.100: [GC ref-proc, 0.001 secs], 0.002 secs]`, []string{
		"pause Initial Mark (G1 Humongous Allocation) !to-space exhausted 5ms @3s cpu 30ms 3584K->1536K", "concurrent mark 50ms @3.05s", "pause Remark 2ms @3.1s",
	}},
	{"class histograms", `1.000: [Full GC1.000: [Class Histogram (before full gc):
   1:    10    800  [Ljava.lang.Object;
, 0.2 secs]
 11M->2M(12M), 0.9 secs]
1.900: [Class Histogram (after full gc):
   1:    10    800  [B
, 0.1 secs]
 [Times: user=1.00 sys=0.00, real=1.00 secs]`, []string{"pause Full 900ms @1s cpu 1s 11264K->2048K"}},
	{"Shenandoah", `1.000: [Pause Init Mark, start]
    Using 2 of 2 workers for init marking
1.001: [Pause Init Mark, 1.000 ms]
1.011: [Concurrent cleanup 9M->2M(9M), 10.000 ms]`, []string{"pause Init Mark 1ms @1s", "concurrent cleanup 10ms @1.001s 9216K->2048K"}},
	{"cut at both ends", "K(9K), 0.01 secs] 8K->3K(25K), 0.02 secs]\n1.000: [GC 1.000: [DefNew: 6K->1K(7K), 0.01 secs] 8K->3K(25K), 0.0", []string{
		"unread line 1", "unread line 2",
	}},
}

var safepointCases = []formatCase{
	{"JDK 7", "2,000: Total time for which application threads were stopped: 0,5000000 seconds", []string{"safepoint 500ms @1.5s"}},
	{"two stamps in a tangle", `652.538: Application time: 1.0 seconds
652.538652.538: : Total time for which application threads were stopped: 0.001 seconds, Stopping threads took: 0.0002 seconds`, []string{
		"safepoint 1ms @10m52.537s reach 200µs",
	}},
	{"JDK 11", `[1.0s] Entering safepoint region: RevokeBias
[1.0s] Total time for which application threads were stopped: 0.002 seconds, Stopping threads took: 0.001 seconds`, []string{"safepoint RevokeBias 2ms @998ms reach 1ms"}},
	{"fields in any order", `Safepoint "Cleanup", Total: 9000 ns, Novel: 1 ns, Reaching safepoint: 4000 ns, Threads: 1 runnable, 11 total`, []string{"safepoint Cleanup 9µs reach 4µs"}},
	{"cut", "Safepoint \"Cleanup\", Reaching safepoint: 4000 ns, Total: 90\nTotal time for which application threads were stopped: 0.00", []string{"unread line 1", "unread line 2"}},
	{"statistics", `  vmop [threads: total initially_running wait_to_block] [time: spin block sync cleanup vmop] page_trap_count
7.500: no vm operation [ 15 0 0 ] [ 100 20 127 7 1 ]  0
[9.0s][info][safepoint,stats] ThreadDump [ 11 0 ][ 1000 2000 3000 6000 ] 0`, []string{
		"safepoint_statistics no vm operation 135ms @7.5s reach 127ms", "safepoint_statistics ThreadDump 6µs @8.999994s reach 1µs",
	}},
	{"a timeout", `# SafepointSynchronize::begin: Threads which did not reach the safepoint:
# "a "b"" #8 daemon prio=5 runnable [0x0000000000000000]
   java.lang.Thread.State: RUNNABLE
# "c" #9 prio=5
# SafepointSynchronize::begin: (End of list)
Total time for which application threads were stopped: 2.0 seconds
Total time for which application threads were stopped: 1.0 seconds`, []string{
		`safepoint_timeout ["a \"b\"" "c"]`, `safepoint 2s ["a \"b\"" "c"]`, "safepoint 1s",
	}},
}

func TestGctrace(t *testing.T)    { checkCases(t, goCases) }
func TestUnified(t *testing.T)    { checkCases(t, unifiedCases) }
func TestLegacy(t *testing.T)     { checkCases(t, legacyCases) }
func TestSafepoints(t *testing.T) { checkCases(t, safepointCases) }

func TestDecoratorsGiveTheRightClocks(t *testing.T) {
	const wall = 1709288430123 * time.Millisecond // 2024-03-01T10:20:30.123Z
	for text, want := range map[string]Stamp{
		"[2024-03-01T12:20:30.123+0200][2024-03-01T10:20:30.123+0000]": wallStamp(wall, 7200),
		"[2024-03-01T04:50:30.123-0530][5,250s]":                       {5250 * time.Millisecond, wall, -19800, Clocks{true, true}},
		"[1709288430123ms][5250ms][host-1][812][813][info ][gc   ]":    {5250 * time.Millisecond, wall, 0, Clocks{true, true}},
		"[600512511412ns][5250000001ns]":                               uptimeStamp(5250000001),
		"[5.250s][600512511412ns]":                                     uptimeStamp(5250000000),
		"[host-1][812]":                                                {},
	} {
		events, _ := readText(t, text+" GC(7) Pause Remark 0ms")
		if got := events[1]; got.Kind != Pause || got.At != want {
			t.Errorf("%s: %v at %+v, want a pause at %+v", text, got.Kind, got.At, want)
		}
	}
}

func TestTraceKeepsGoalAndProcs(t *testing.T) {
	events, _ := readText(t, "gc 1 @2.000s 1%: 0+2+0 ms clock, 0+4/5/6+0 ms cpu, 8->9->3 MB, 10 MB goal, 1 MB stacks, 2 MB globals, 16 P")
	cycle := events[4]
	got := []int64{cycle.Trace.GoalBytes.Value, cycle.Trace.StackBytes.Value, cycle.Trace.GlobalBytes.Value, cycle.Trace.Procs.Value, cycle.Heap.AllocatedBytes.Value}
	if diff := cmp.Diff([]int64{10 * miB, miB, 2 * miB, 16, miB}, got); diff != "" {
		t.Error(diff)
	}
}
