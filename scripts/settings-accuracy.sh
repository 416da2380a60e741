#!/usr/bin/env bash
# Has diagnose predict what other settings would save a real program, then measures those
# settings in fresh forks, and prints both. It needs jq, and what scripts/programs.sh does.
set -euo pipefail

usage="usage: [FORKS=6] [OUT=folder] [GCBENCH=path] [CADDY=path] $0 [gofmt] [compile] [caddy] [btree] [xalan] [javac]"
[ $# -gt 0 ] || set -- gofmt compile caddy btree xalan javac

root=$(realpath "$(dirname "$0")/..")
# shellcheck source=scripts/programs.sh
. "$root/scripts/programs.sh"
for program; do
  declare -F "prepare_$program" >/dev/null || { echo "$usage" >&2 && exit 2; }
done

echo "| Program | GC's share | Setting | CPU saved, predicted | Measured | Memory, predicted | Measured |"
echo "|---|---|---|---|---|---|---|"
for program; do
  mkdir -p "$out/$program"
  cd "$out/$program"
  "prepare_$program"
  # Each cell stands beside its setting, and the first is today's.
  today=GOGC=100 collectors=go heaps=gogc=100,gogc=200,gogc=400
  cells="go,gogc=100,GOGC=100;go,gogc=200,GOGC=200;go,gogc=400,GOGC=400"
  if [ "$program" = xalan ] || [ "$program" = javac ]; then
    today="JAVA_TOOL_OPTIONS=-XX:+UseG1GC -Xms64m -Xmx64m" collectors=jvm/g1,jvm/serial heaps=64MiB,128MiB
    cells="jvm/g1,64MiB,-XX:+UseG1GC -Xms64m -Xmx64m;jvm/g1,128MiB,-XX:+UseG1GC -Xms128m -Xmx128m;jvm/serial,64MiB,-XX:+UseSerialGC -Xms64m -Xmx64m"
    # diagnose sees the whole run, so the sweep must too.
    sed -i /iteration_end/d real.yaml
    warmup=0
  fi
  "$gcbench" diagnose --format json --no-histogram --env "$today" "${diagnosed[@]}" >diagnosis.json 2>diagnosis.txt
  jq -r '.cpu.gc_share.value as $share | .settings[] | [.setting, $share, .cpu_saving.value, .cpu_saving.lo, .cpu_saving.hi, .memory_bytes] | join(",")' diagnosis.json >predicted.csv
  sweep ./real.yaml "$collectors" "$heaps" "${FORKS:-6}" "$warmup" measured
  awk -F, -v program="$program" -v cells="$cells" '
    NR == FNR { share = $2; saved[$1] = sprintf("%.0f%% (%.0f to %.0f)", 100 * $3, 100 * $4, 100 * $5); memory[$1] = $6; next }
    FNR == 1 { for (i = 1; i <= NF; i++) column[$i] = i; next }
    {
      cell = $column["collector"] "," $column["heap"]
      cpu[cell] = $column["process_cpu_s"]; error[cell] = $column["process_cpu_s_hi"] / cpu[cell] - 1; rss[cell] = $column["peak_rss_bytes"]
    }
    END {
      count = split(cells, list, ";")
      for (i = 1; i <= count; i++) {
        split(list[i], part, ","); cell = part[1] "," part[2]
        if (i == 1) { base = cell; continue }
        ratio = cpu[cell] / cpu[base]
        printf "| %s | %.0f%% | `%s` | %s | %.0f%% ± %.0f | %.0f MiB | %.0f MiB |\n", program, 100 * share, part[3], saved[part[3]],
          100 * (1 - ratio), 100 * ratio * sqrt(error[cell] ^ 2 + error[base] ^ 2), memory[part[3]] / 2 ^ 20, rss[cell] / 2 ^ 20
      }
    }' predicted.csv measured/summary.csv
done
echo "The diagnoses and runs are in $out" >&2
