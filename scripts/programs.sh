# shellcheck shell=bash disable=SC2034,SC2154
# The real programs that gcbench's predictions are held against. Each function writes the workload
# real.yaml in the current folder, and sets the CPUs and the warm-up that its sweeps need, and what diagnose takes. $root is the repository.

if ! gcbench=$(command -v "${GCBENCH:-$root/bin/gcbench}"); then
  echo "gcbench is not built; run 'make', or set GCBENCH to its path" >&2
  exit 2
fi
gcbench=$(realpath "$gcbench")
out=$(realpath -m "${OUT:-runs/$(basename "$0" .sh)-$(date +%Y%m%d-%H%M%S)}")

# sweep WORKLOAD COLLECTORS HEAPS FORKS WARMUP NAME runs one into the folder NAME.
sweep() {
  printf 'workloads: %s\ncollectors: [%s]\nheaps: [%s]\nforks: %s\nwarmup: %s\niterations: 2\ncpus: %s\n' "${@:1:5}" "$cpus" >"$6.yaml"
  "$gcbench" run "$6.yaml" --out "$6" >"$6.txt" 2>&1
}

prepare_gofmt() {
  local goroot
  goroot=$(go env GOROOT)
  ln -sfn "$goroot" go
  echo "{name: real, command: [go/bin/gofmt, -l, go/src/net, go/src/runtime, go/src/encoding]}" >real.yaml
  cpus=all warmup=0 diagnosed=(-- go/bin/gofmt -l go/src/net go/src/runtime go/src/encoding)
}

prepare_compile() {
  ln -sfn "$(go env GOTOOLDIR)" tools
  go list -export -deps -f '{{if .Export}}packagefile {{.ImportPath}}={{.Export}}{{end}}' go/types >importcfg
  go list -f '{{range .GoFiles}}{{println (print $.Dir "/" .)}}{{end}}' go/types >files
  echo "{name: real, command: [tools/compile, -std, -p, go/types, -importcfg, importcfg, -o, types.a, '@files']}" >real.yaml
  cpus=all warmup=0 diagnosed=(-- tools/compile -std -p go/types -importcfg importcfg -o types.a @files)
}

prepare_btree() {
  [ -f go.mod ] || go mod init scratch 2>/dev/null
  go get github.com/google/btree@v1.1.3 2>/dev/null
  go test -c -o btree github.com/google/btree
  echo "{name: real, command: [./btree, -test.run, none, -test.bench, 'BenchmarkDeleteInsertCloneEachTime$', -test.benchtime, 400000x]}" >real.yaml
  cpus=all warmup=0 diagnosed=(-- ./btree -test.run none -test.bench 'BenchmarkDeleteInsertCloneEachTime$' -test.benchtime 400000x)
}

# Caddy proxies to its own file server, on one CPU, and the load has the others.
prepare_caddy() {
  if [ -n "${CADDY:-}" ]; then
    ln -sfn "$CADDY" caddy
  else
    GOBIN=$PWD go install github.com/caddyserver/caddy/v2/cmd/caddy@v2.10.2
  fi
  mkdir -p site
  head -c 4096 "$(go env GOROOT)/src/net/http/server.go" >site/index.html
  cat >Caddyfile <<'END'
{
	admin off
}
http://127.0.0.1:18080 {
	bind 127.0.0.1
	reverse_proxy 127.0.0.1:18081
}
http://127.0.0.1:18081 {
	bind 127.0.0.1
	root * site
	file_server
}
END
  cat >real.yaml <<'END'
name: real
command: [./caddy, run, --config, Caddyfile]
env: {XDG_DATA_HOME: data, XDG_CONFIG_HOME: data}
ready: 127.0.0.1:18080
load: [hey, -n, 6000, -c, 16, "http://127.0.0.1:18080/"]
END
  cpus=1 warmup=1
  diagnosed=(--env XDG_DATA_HOME=data --env XDG_CONFIG_HOME=data --env GOMAXPROCS=1 --ready 127.0.0.1:18080
    --load 'hey -n 6000 -c 16 http://127.0.0.1:18080/' -- taskset -c 0 ./caddy run --config Caddyfile)
}

prepare_xalan() {
  (cd "$root" && go run ./examples/xalan -orders 2000) >orders.xml
  cp "$root/examples/xalan/report.xsl" .
  javac -d . "$root/examples/xalan/Repeat.java"
  cat >real.yaml <<'END'
name: real
command: [java, -cp, ".:/usr/share/java/xalan2.jar:/usr/share/java/serializer.jar", Repeat, report.xsl, orders.xml, 8, 12]
iteration_end: iteration done
END
  cpus=all warmup=4 diagnosed=(-- java -cp .:/usr/share/java/xalan2.jar:/usr/share/java/serializer.jar Repeat report.xsl orders.xml 8 12)
}

# javac compiles the JDK's own java.util.concurrent.
prepare_javac() {
  local home
  home=$(dirname "$(dirname "$(realpath "$(command -v javac)")")")
  jar xf "$home/lib/src.zip" java.base/java/util/concurrent
  find java.base -name '*.java' >files
  echo "{name: real, command: [java, -m, jdk.compiler/com.sun.tools.javac.Main, -nowarn, --patch-module, java.base=java.base, -d, classes, '@files']}" >real.yaml
  cpus=all warmup=0 diagnosed=(-- java -m jdk.compiler/com.sun.tools.javac.Main -nowarn --patch-module java.base=java.base -d classes @files)
}
