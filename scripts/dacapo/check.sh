#!/bin/sh
# Measures the built-in xalan and petclinic on a JVM, and holds them against the
# statistics that the DaCapo authors publish. It needs JDK 17 or later, and exits 1 on a miss.
set -eu
here=$(dirname "$0")
gcbench=${GCBENCH:-bin/gcbench}
java=${JAVA_HOME:+$JAVA_HOME/bin/}java
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
status=0

# judge WHAT MEASURED PUBLISHED SHARE SLACK passes within that share of the published figure, or that slack.
judge() {
	LC_ALL=C awk -v what="$1" -v got="$2" -v want="$3" -v share="$4" -v slack="$5" 'BEGIN {
		off = got > want ? got - want : want - got
		ok = got > 0 && (off <= share * want || off <= slack)
		printf "  %-20s %6.1f  DaCapo %3d  %+5.1f%%  %s\n", what, got, want, 100 * (got / want - 1), ok ? "ok" : "MISS"
		exit !ok
	}' || status=1
}

# check WORKLOAD MEAN MEDIAN MINHEAP takes DaCapo's figures: bytes, bytes, and MiB with G1 on one thread.
check() {
	cat >"$work/$1.yaml" <<-END
		workloads: $1
		collectors:
		  - use: jvm/serial
		    flags:
		      - -XX:-UseTLAB
		      - -Xlog:jfr+startup=off:stderr
		      - -XX:StartFlightRecording=filename=$work/$1.jfr,settings=none,+jdk.SystemGC#enabled=true,+jdk.ObjectAllocationOutsideTLAB#enabled=true,+jdk.ObjectAllocationOutsideTLAB#stackTrace=false
		heaps: 256MiB
		cpus: 1
		vary: {requests: 50}
		forks: 1
		warmup: 0
		iterations: 1
	END
	"$gcbench" run "$work/$1.yaml" --out "$work/$1" >"$work/log" 2>&1 || { cat "$work/log" >&2; exit 3; }
	"$java" "$here/Sizes.java" "$work/$1.jfr" >"$work/sizes"
	read -r objects bytes median share <"$work/sizes"
	LC_ALL=C printf '%s: %d objects recorded, %.1f%% of them no larger than the median\n' "$1" "$objects" "$share"
	judge "mean size (B)" "$(LC_ALL=C awk "BEGIN { print $bytes / $objects }")" "$2" 0.15 0
	judge "median size (B)" "$median" "$3" 0.15 0
	"$gcbench" minheap "$1" --collector jvm/g1 --cpus 1 --iterations 1 >"$work/minheap"
	judge "minimum heap (MiB)" "$(LC_ALL=C awk -F '[(]| bytes' '{ print $2 / 1048576 }' "$work/minheap")" "$4" 0.30 3
}

check xalan 107 24 5
check petclinic 70 32 45
exit $status
