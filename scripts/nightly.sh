#!/usr/bin/env bash
# Runs a sweep, compares it with the earlier nights that passed or the last good commit, and keeps the history.
set -Eeuo pipefail

usage() {
  cat <<END
usage: $0 [--accept] [SWEEP [DIR]] [-- FLAGS OF gcbench compare]
       $0 --last-good [--accept] SWEEP [DIR] [-- FLAGS OF gcbench run]

SWEEP defaults to nightly, and DIR to ./nightly, which then holds:
  runs/         every night's run, with its compare.md and compare.json
  base/         links to the nights that passed, which the gate compares with
  good-commits  with --last-good, the commits that passed, newest last
  history.html  trends and change points

--last-good runs the last commit that passed beside this one, so it needs no steady host.
--accept takes tonight's cost as the new normal: the base starts again from it.
Exit codes: 0 passed, 1 the gate failed, 2 bad input, 3 the work could not be done.
END
}

accept=false
last_good=false
places=()
while [ $# -gt 0 ]; do
  case $1 in
    --accept) accept=true ;;
    --last-good) last_good=true ;;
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
mkdir -p "$dir/runs"
night=$(date -u +%Y%m%d-%H%M%S)
while [ -e "$dir/runs/$night" ]; do
  sleep 1
  night=$(date -u +%Y%m%d-%H%M%S)
done
run=$dir/runs/$night
status=0

gate_against_nights() {
  mkdir -p "$dir/base"
  "$gcbench" run "$sweep" --out "$run" || exit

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
}

in_repository() { git -C "$(dirname "$sweep")" "$@"; }

refuse() {
  echo "$1" >&2
  exit 2
}

# note adds a sentence to the night's summary.
note() { printf '\n%s\n' "$1" | tee -a "$run/compare.md"; }

gate_against_last_good() {
  local good=$dir/good-commits head changes base="" newest="" commit
  [ -f "$sweep" ] || refuse "$sweep is not a file; --last-good takes a sweep of your own benchmarks or programs, kept in their repository"
  head=$(in_repository rev-parse --verify --quiet HEAD) || refuse "$sweep is not in a git work tree with a commit; keep it in the repository that it measures"
  changes=$(in_repository status --porcelain --untracked-files=no)

  if ! $accept && [ -s "$good" ]; then
    # A rebase may have taken the newest away. An older one hides no regression, as starting again would.
    while read -r commit || [ -n "$commit" ]; do
      commit=${commit%$'\r'}
      [ -n "$commit" ] || continue
      newest=$commit
      base=$(in_repository rev-parse --verify --quiet --end-of-options "$commit^{commit}" || echo "$base")
    done <"$good"
    [ -n "$base" ] || refuse "No commit of $good is in this clone, as after a rebase or a shallow fetch. Fetch the whole history, or start again from this commit with --accept."
    if [ "$base" = "$head" ] && [ -z "$changes" ]; then
      echo "$head has passed already, so there is nothing to compare."
      exit 0
    fi
  elif [ -n "$changes" ]; then
    refuse "The work tree has uncommitted changes, so it cannot become the last good commit; commit them first."
  fi

  # With no base the commit runs against itself, which shows that the gate can test it.
  "$gcbench" run "$sweep" --against "${base:-$head}" --out "$run" "$@" || status=$?
  if [ "$status" -gt 1 ]; then
    echo "The last good commit is left as it was.${base:+ If it can no longer be built or compared, run $0 again with --accept.}" >&2
    exit "$status"
  fi
  # These end as the run did.
  "$gcbench" compare "$run" --format markdown >"$run/compare.md" 2>/dev/null || true
  "$gcbench" compare "$run" --format json >"$run/compare.json" 2>/dev/null || true

  if [ -z "$base" ]; then
    status=0
    echo "$head" >"$good"
    note "This night ran $head against itself, and it starts as the last good commit."
    return
  fi
  in_repository cat-file -e "$newest^{commit}" 2>/dev/null || note "The last good commit, $newest, is not in this clone, so the base was an earlier one, $base."
  if [ "$status" != 0 ]; then
    echo "If the change since $base is meant, run $0 again with --accept." >&2
  elif [ -n "$changes" ]; then
    note "The work tree has uncommitted changes, so the last good commit stays $base."
  else
    # A file that was written by hand may lack its last newline.
    [ -z "$(tail -c 1 "$good")" ] || echo >>"$good"
    echo "$head" >>"$good"
    note "The last good commit is now $head."
  fi
}

if $last_good; then
  gate_against_last_good "$@"
else
  gate_against_nights "$@"
fi

if [ -n "${GITHUB_STEP_SUMMARY:-}" ] && [ -f "$run/compare.md" ]; then
  cat "$run/compare.md" >>"$GITHUB_STEP_SUMMARY"
fi
"$gcbench" history "$dir/runs" --out "$dir" || [ "$status" != 0 ] || status=3
exit "$status"
