#!/usr/bin/env bash
# Runs a sweep as a Slurm array with a shard for each task, and then merges the shards.
set -euo pipefail

usage() {
  cat <<END
usage: $0 SWEEP SHARDS DIR [OPTIONS OF sbatch]

It submits the jobs and returns. DIR, the sweep and gcbench must be on a file
system that the nodes share. The whole run ends up in DIR/merged.
To complete shards that ran out of time, give the same command again.

example: $0 configs/sweep.yaml 2 runs/cluster --partition=bench --time=2:00:00
END
}

# Slurm runs a copy of this script for each job.
case ${1:-} in
  --task)
    exec "$2" run "$3" --shard "$SLURM_ARRAY_TASK_ID/$4" --out "$5/shards/$SLURM_ARRAY_TASK_ID" --resume
    ;;
  --merge) exec "$2" merge "$3"/shards/* --out "$3/merged" ;;
  -h | --help) usage && exit 0 ;;
esac

if [ $# -lt 3 ] || ! [[ $2 =~ ^[1-9][0-9]*$ ]]; then
  usage >&2
  exit 2
fi
sweep=$1 shards=$2 dir=$3
shift 3

gcbench=${GCBENCH:-$(dirname "$0")/../bin/gcbench}
if [ -z "${GCBENCH:-}" ] && [ ! -x "$gcbench" ]; then
  gcbench=gcbench
fi
if ! gcbench=$(command -v "$gcbench"); then
  echo "gcbench is not built; run 'make', or set GCBENCH to its path" >&2
  exit 2
fi
if [ -e "$dir/merged" ]; then
  echo "$dir/merged exists, and is never overwritten; give another DIR" >&2
  exit 2
fi
mkdir -p "$dir/shards" "$dir/logs"
# Slurm reads % in the name of a log as a pattern.
logs=${dir//%/%%}/logs

# A neighbour on the node would disturb the measurement, hence --exclusive.
array=$(sbatch --parsable --job-name=gcbench --nodes=1 --exclusive --output="$logs/shard-%a.log" "$@" \
  --array="1-$shards" "$0" --task "$gcbench" "$sweep" "$shards" "$dir")
array=${array%%;*}
merge=$(sbatch --parsable --job-name=gcbench-merge --nodes=1 --output="$logs/merge.log" "$@" \
  --dependency="afterok:$array" --kill-on-invalid-dep=yes "$0" --merge "$gcbench" "$dir")
echo "Array $array runs the shards, and job ${merge%%;*} merges them into $dir/merged. Logs are in $dir/logs."
