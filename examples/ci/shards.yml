# One sweep over several machines. Copy it to .github/workflows in a repository that holds gcbench.
name: gcbench shards
on: workflow_dispatch
permissions:
  contents: read

jobs:
  shard:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - run: make build
      - run: bin/gcbench run configs/nightly.yaml --shard "${{ matrix.shard }}/${{ strategy.job-total }}" --out shard
      - uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: shard

  merge:
    needs: shard
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - run: make build
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: shards
      - run: bin/gcbench merge shards/* --out merged
      - uses: actions/upload-artifact@v4
        with:
          name: gcbench-run
          path: merged
