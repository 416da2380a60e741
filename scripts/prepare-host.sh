#!/usr/bin/env bash
# Shows what 'gcbench doctor' advises. With --apply, it also writes the advised
# kernel settings, which last until the next boot, and prints how to undo them.
set -euo pipefail

case "$#:${1:-}" in
  0:) apply=false ;;
  1:--apply) apply=true ;;
  1:-h | 1:--help) echo "usage: $0 [--apply]" && exit 0 ;;
  *) echo "usage: $0 [--apply]" >&2 && exit 2 ;;
esac

built="$(dirname "$0")/../bin/gcbench"
if [ -n "${GCBENCH:-}" ]; then
  gcbench=$GCBENCH
elif [ -x "$built" ]; then
  gcbench=$built
elif ! gcbench=$(command -v gcbench); then
  echo "gcbench is not built; run 'make', or set GCBENCH to its path" >&2
  exit 2
fi

"$gcbench" doctor
changes=$("$gcbench" doctor --changes)
echo
if [ -z "$changes" ]; then
  echo "No kernel setting needs to change."
  exit 0
fi

status=0
while read -r path value; do
  # Some settings list every choice, with the current one in brackets.
  was=$(sed 's/.*\[\(.*\)\].*/\1/' "$path")
  if ! "$apply"; then
    echo "would set $path to $value (now $was)"
  elif echo "$value" >"$path"; then
    printf 'set %s to %s; to undo: echo %q > %q\n' "$path" "$value" "$was" "$path"
  else
    echo "could not set $path; run this script as root" >&2
    status=3
  fi
done <<<"$changes"
"$apply" || echo "Nothing was changed. To apply these: sudo $0 --apply"
exit "$status"
