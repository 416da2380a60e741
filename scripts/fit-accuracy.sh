#!/usr/bin/env bash
# Fits a workload to a real program's log at one heap, then measures the program
# and the workload at that heap and at two others, and prints the error in GC CPU.
# It needs Go, and for xalan a JDK and Debian's libxalan2-java.
set -euo pipefail

usage="usage: [FORKS=2] [OUT=folder] [GCBENCH=path] $0 [gofmt] [compile] [xalan]"
[ $# -gt 0 ] || set -- gofmt compile xalan
for program; do
  case $program in
    gofmt | compile | xalan) ;;
    -h | --help) echo "$usage" && exit 0 ;;
    *) echo "$usage" >&2 && exit 2 ;;
  esac
done

if ! gcbench=$(command -v "${GCBENCH:-$(dirname "$0")/../bin/gcbench}"); then
  echo "gcbench is not built; run 'make', or set GCBENCH to its path" >&2
  exit 2
fi
gcbench=$(realpath "$gcbench")
out=$(realpath -m "${OUT:-runs/fit-accuracy-$(date +%Y%m%d-%H%M%S)}")

# Each of these writes gc.log, and sets the command, its collector, and its heaps: first the one fitted at.

record_go() {
  collector=go heaps=(gogc=100 gogc=50 gogc=300)
  env -u GOMEMLIMIT GOGC=100 GODEBUG=gctrace=1 "${command[@]}" >/dev/null 2>gc.log
}

record_gofmt() {
  local root
  root=$(go env GOROOT)
  command=("$root/bin/gofmt" -l "$root/src/net" "$root/src/runtime" "$root/src/encoding")
  record_go
}

record_compile() {
  go list -export -deps -f '{{if .Export}}packagefile {{.ImportPath}}={{.Export}}{{end}}' go/types >importcfg
  go list -f '{{range .GoFiles}}{{println (print $.Dir "/" .)}}{{end}}' go/types >files
  command=("$(go env GOTOOLDIR)/compile" -std -p go/types -importcfg "$PWD/importcfg" -o "$PWD/types.a" "@$PWD/files")
  record_go
}

record_xalan() {
  awk 'BEGIN {
    print "<orders>"
    for (i = 0; i < 20000; i++)
      printf "<order id=\"%d\"><customer>c%d</customer><item price=\"%d\">item %d of lot %d</item></order>\n",
        i, i * 7919 % 997, i * 31 % 500, i * 104729 % 5003, i % 89
    print "</orders>"
  }' >orders.xml
  cat >tables.xsl <<'END'
<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:output method="html"/>
  <xsl:template match="/orders">
    <xsl:for-each select="order[position() &lt;= 4]">
      <table><xsl:apply-templates select="../order"><xsl:sort select="customer"/></xsl:apply-templates></table>
    </xsl:for-each>
  </xsl:template>
  <xsl:template match="order">
    <tr id="{@id}">
      <td><xsl:value-of select="concat(customer, ': ', translate(item, ' ', '-'))"/></td>
      <td><xsl:value-of select="format-number(item/@price * 1.2, '#,##0.00')"/></td>
    </tr>
  </xsl:template>
</xsl:stylesheet>
END
  collector=jvm/g1 heaps=(32MiB 24MiB 64MiB)
  command=(java -cp /usr/share/java/xalan2.jar:/usr/share/java/serializer.jar org.apache.xalan.xslt.Process
    -IN "$PWD/orders.xml" -XSL "$PWD/tables.xsl" -OUT /dev/null)
  java -XX:+UseG1GC -Xms32m -Xmx32m '-Xlog:gc*:file=gc.log' "${command[@]:1}"
}

# Prints its arguments as a YAML list.
yaml_list() {
  local word quote="'" words=()
  for word; do words+=("'${word//$quote/$quote$quote}'"); done
  (IFS=, && echo "[${words[*]}]")
}

echo "| Program | Heap | Program's GC CPU | Workload's, for as many bytes | Error |"
echo "|---|---|---|---|---|"
for program; do
  mkdir -p "$out/$program"
  cd "$out/$program"
  "record_$program"
  "$gcbench" fit gc.log --name fitted >fit.txt
  iterations=$(sed -n 's/.*the whole log is \([0-9.]*\) iterations.*/\1/p' fit.txt)
  cat >sweep.yaml <<END
workloads:
  - ./fitted.yaml
  - {name: real, command: $(yaml_list "${command[@]}")}
collectors: $collector
heaps: $(yaml_list "${heaps[@]}")
forks: ${FORKS:-2}
warmup: 1
iterations: 2
END
  "$gcbench" run sweep.yaml --out run >run.txt
  awk -F, -v program="$program" -v iterations="$iterations" -v heaps="${heaps[*]}" '
    NR == 1 { for (i = 1; i <= NF; i++) column[$i] = i; next }
    { cpu[$column["workload"], $column["heap"]] = $column["gc_cpu_s"] }
    END {
      for (i = 1; i <= split(heaps, heap, " "); i++) {
        real = cpu["real", heap[i]]; fitted = cpu["fitted", heap[i]] * iterations
        printf "| %s | `%s`%s | ", program, heap[i], (i == 1 ? ", fitted here" : "")
        if (real > 0 && fitted > 0) printf "%.0f ms | %.0f ms | %+.0f%% |\n", 1000 * real, 1000 * fitted, 100 * (fitted / real - 1)
        else print "unavailable | unavailable | a fork failed |"
      }
    }' run/summary.csv
done
echo "The logs, workloads and runs are in $out" >&2
