#!/usr/bin/env bash
# Runs a sweep, compares it with the earlier nights that passed, and keeps the history.
set -euo pipefail

usage() {
  cat <<END
usage: $0 [--accept] [SWEEP [DIR]] [-- FLAGS OF gcbench compare]

SWEEP defaults to nightly, and DIR to ./nightly, which then holds:
  runs/         every night's run, with its compare.md and compare.json
  base/         links to the nights that passed, which the gate compares with
  history.html  trends and change points

--accept takes tonight's cost as the new normal: the base starts again from it.
Exit codes: 0 passed, 1 the gate failed, 2 bad input, 3 the work could not be done.
END
}

accept=false
places=()
while [ $# -gt 0 ]; do
  case $1 in
    --accept) accept=true ;;
    -h | --help) usage && exit 0 ;;
    --) shift && break ;;
    -*) usage >&2 && exit 2 ;;
    *) places+=("$1") ;;
  esac
  shift
done
[ ${#places[@]} -le 2 ] || { usage >&2 && exit 2; }
sweep=${places[0]:-nightly}
dir=${places[1]:-nightly}

gcbench=${GCBENCH:-$(dirname "$0")/../bin/gcbench}
if [ -z "${GCBENCH:-}" ] && [ ! -x "$gcbench" ]; then
  gcbench=gcbench
fi
if ! command -v "$gcbench" >/dev/null; then
  echo "gcbench is not built; run 'make', or set GCBENCH to its path" >&2
  exit 2
fi

# Exit code 1 is the gate's alone.
trap 'exit 3' ERR
mkdir -p "$dir/runs" "$dir/base"
night=$(date -u +%Y%m%d-%H%M%S)
while [ -e "$dir/runs/$night" ]; do
  sleep 1
  night=$(date -u +%Y%m%d-%H%M%S)
done
run=$dir/runs/$night
"$gcbench" run "$sweep" --out "$run" || exit

status=0
if [ -n "$(ls "$dir/base")" ]; then
  "$gcbench" compare "$dir/base" "$run" "$@" || status=$?
  if [ "$status" -le 1 ]; then
    # These end as the comparison above did.
    "$gcbench" compare "$dir/base" "$run" "$@" --format markdown >"$run/compare.md" 2>/dev/null || true
    "$gcbench" compare "$dir/base" "$run" "$@" --format json >"$run/compare.json" 2>/dev/null || true
  fi
fi

if $accept || [ -z "$(ls "$dir/base")" ]; then
  # Only a night that the gate can test, with these flags, may start the base.
  status=0
  refusal=$("$gcbench" compare "$run" "$run" "$@" 2>&1 >/dev/null) || status=$?
  if [ "$status" -gt 1 ]; then
    printf '%s\n' "$refusal" "This night cannot start the base, which is left as it was." >&2
    exit "$status"
  fi
  [ -n "$(ls "$dir/base")" ] || echo "There is no earlier night to compare with, so this one starts the base." | tee "$run/compare.md"
  find "$dir/base" -mindepth 1 -maxdepth 1 -type l -delete
  status=0
fi
# A night that failed stays out of the base, where it would pass for drift and hide itself the next night.
if [ "$status" != 0 ]; then
  echo "If tonight's change is meant, run $0 again with --accept." >&2
elif ! $accept && grep -qs '^  "suspects": [1-9]' "$run/compare.json"; then
  printf '\n%s\n' "This night passed only by the allowance for drift, so it stays out of the base." | tee -a "$run/compare.md"
else
  ln -s "../runs/$night" "$dir/base/$night"
fi

if [ -n "${GITHUB_STEP_SUMMARY:-}" ] && [ -f "$run/compare.md" ]; then
  cat "$run/compare.md" >>"$GITHUB_STEP_SUMMARY"
fi
"$gcbench" history "$dir/runs" --out "$dir" || [ "$status" != 0 ] || status=3
exit "$status"
