#!/usr/bin/env bash
# Runs a real program in one heap and fits a workload to that, then measures both in
# that heap and in others, and prints the errors. It needs Go; for caddy also hey, and
# for xalan a JDK and Debian's libxalan2-java.
set -euo pipefail

usage="usage: [FORKS=3] [OUT=folder] [GCBENCH=path] [CADDY=path] $0 [gofmt] [compile] [caddy] [xalan]"
[ $# -gt 0 ] || set -- gofmt compile caddy xalan
for program; do
  case $program in
    gofmt | compile | caddy | xalan) ;;
    -h | --help) echo "$usage" && exit 0 ;;
    *) echo "$usage" >&2 && exit 2 ;;
  esac
done

root=$(realpath "$(dirname "$0")/..")
# shellcheck source=scripts/programs.sh
. "$root/scripts/programs.sh"

echo "| Program | Collector | Heap | GC CPU | Workload's error | GC share | Workload's | CPU saved | Workload's |"
echo "|---|---|---|---|---|---|---|---|---|"
for program; do
  mkdir -p "$out/$program"
  cd "$out/$program"
  "prepare_$program"
  collectors=go seen=go heap=gogc=100 heaps=gogc=50,gogc=100,gogc=200,gogc=400 fitted_warmup=0
  [ "$program" != xalan ] || collectors=jvm/serial,jvm/parallel,jvm/g1 seen=jvm/serial heap=32MiB heaps=32MiB,64MiB,128MiB fitted_warmup=2
  sweep ./real.yaml "$seen" "$heap" 1 "$warmup" seen
  if [ "$program" = xalan ]; then
    # One log, less its first half, in which the JVM warms up.
    half=$(awk -F '[][]' 'END { printf "%dms", $4 / 2e6 }' seen/logs/*.gc.log)
    "$gcbench" fit seen/logs/*.gc.log --since "$half" --name fitted >fit.txt 2>&1
  else
    "$gcbench" fit seen --name fitted >fit.txt 2>&1
  fi
  sweep ./real.yaml "$collectors" "$heaps" "${FORKS:-3}" "$warmup" program
  sweep ./fitted.yaml "$collectors" "$heaps" "${FORKS:-3}" "$fitted_warmup" workload
  # The program does the same work in every heap, so the bytes of one stand for all.
  awk -F, -v program="$program" -v seen="$seen,$heap" '
    FNR == 1 { side++; for (i = 1; i <= NF; i++) column[$i] = i; next }
    {
      cell = $column["collector"] "," $column["heap"]
      if (side == 1) cells[++count] = cell
      gc[side, cell] = $column["gc_cpu_s"]; cpu[side, cell] = $column["process_cpu_s"]; bytes[side, cell] = $column["alloc_bytes"]
    }
    END {
      for (i = 1; i <= count; i++) {
        cell = cells[i]; split(cell, part, ",")
        printf "| %s | `%s` | `%s`%s | ", program, part[1], part[2], (cell == seen ? ", fitted here" : "")
        if (!(gc[1, cell] > 0 && gc[2, cell] > 0 && bytes[2, cell] > 0)) { print "a fork failed | | | | | |"; continue }
        printf "%.0f ms | %+.0f%% | ", 1000 * gc[1, cell], 100 * (gc[2, cell] / bytes[2, cell] * bytes[1, seen] / gc[1, cell] - 1)
        printf "%.1f%% | %.1f%% | ", 100 * gc[1, cell] / cpu[1, cell], 100 * gc[2, cell] / cpu[2, cell]
        if (part[2] == "gogc=400") printf "%.1f%% | %.1f%% |\n", 100 - 100 * cpu[1, cell] / cpu[1, seen], 100 - 100 * cpu[2, cell] / cpu[2, seen]
        else print "| |"
      }
    }' program/summary.csv workload/summary.csv
done
echo "The logs, workloads and runs are in $out" >&2
