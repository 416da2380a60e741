#!/usr/bin/env bash
# Watches servers under load with diagnose --pid and with perf record at once, and prints
# GC's share by each. It needs perf, strip, jq, hey and a JDK, and the right to sample.
set -euo pipefail

root=$(realpath "$(dirname "$0")/..")
# shellcheck source=scripts/programs.sh
. "$root/scripts/programs.sh"
mkdir -p "$out"
cd "$out"
prepare_caddy
export XDG_DATA_HOME=data XDG_CONFIG_HOME=data

# watch NAME PATTERN COMMAND... takes a sample of perf's for GC's if its thread or its stack matches the pattern.
watch() {
  taskset -c 0 "${@:3}" >"$1.log" 2>&1 &
  local server=$! load perf
  sleep 2
  taskset -c 1 hey -z 16s -c 16 http://127.0.0.1:18080/ >"$1.load" &
  load=$!
  sleep 4
  perf record -q -N -e cpu-clock -F 997 -g -o "$1.perf" -p "$server" -- sleep 10 &
  perf=$!
  taskset -c 1 "$gcbench" diagnose --pid "$server" --format json >"$1.json" 2>"$1.txt"
  wait "$perf" "$load"
  kill "$server"
  wait "$server" || true
  # perf needs the symbols that gcbench did without. The addresses are the same.
  [ "$1" != stripped ] || cp caddy stripped
  perf script -i "$1.perf" --no-inline -F comm,ip,sym 2>/dev/null | awk -v RS= -v name="$1" -v pattern="$2" \
    -v ours="$(jq .cpu.explicit_share.value "$1.json")" -v failed="$(grep -c 'Error distribution' "$1.load")" '
    $0 ~ pattern && !/runtime\.sweepone/ { gc++ }
    END { printf "| %s | %.1f%% | %.1f%% | %s |\n", name, 100 * ours, 100 * gc / NR, failed ? "some" : "none" }'
}

echo "| Server | GC's share by \`--pid\` | By perf | Failed requests |"
echo "|---|---|---|---|"
collector='runtime\\.(gcBgMarkWorker|gcAssistAlloc|gcStart)'
watch caddy "$collector" ./caddy run --config Caddyfile
strip -o stripped caddy
watch stripped "$collector" ./stripped run --config Caddyfile
watch jvm '^(GC Thread|G1 |VM Thread)' java -XX:+UseG1GC -Xmx12m -Dsun.net.httpserver.nodelay=true -m jdk.httpserver -b 127.0.0.1 -p 18080 -d "$PWD/site" -o none
