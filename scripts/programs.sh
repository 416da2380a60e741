# shellcheck shell=bash disable=SC2034,SC2154
# The real programs that gcbench's predictions are held against. Each function writes the workload
# real.yaml in the current folder, and sets the CPUs and the warm-up that its sweeps need. $root is the repository.

prepare_gofmt() {
  local goroot
  goroot=$(go env GOROOT)
  ln -sfn "$goroot" go
  echo "{name: real, command: [go/bin/gofmt, -l, go/src/net, go/src/runtime, go/src/encoding]}" >real.yaml
  cpus=all warmup=0
}

prepare_compile() {
  ln -sfn "$(go env GOTOOLDIR)" tools
  go list -export -deps -f '{{if .Export}}packagefile {{.ImportPath}}={{.Export}}{{end}}' go/types >importcfg
  go list -f '{{range .GoFiles}}{{println (print $.Dir "/" .)}}{{end}}' go/types >files
  echo "{name: real, command: [tools/compile, -std, -p, go/types, -importcfg, importcfg, -o, types.a, '@files']}" >real.yaml
  cpus=all warmup=0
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
  cpus=all warmup=4
}
