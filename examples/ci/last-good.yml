# A nightly gate against the last commit that passed. Both commits run in one job, so it needs no steady host.
# Copy it to .github/workflows in your own repository, and give it a bench.yaml such as
#   workloads: [{name: parse, gotest: ./parser, bench: Parse}]
#   heaps: default
name: gcbench against the last good commit
on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:
    inputs:
      accept:
        description: Take this commit's cost as the new normal
        type: boolean
        default: false
permissions:
  contents: read
# Two nights at once would each save a history without the other.
concurrency: gcbench-last-good

jobs:
  gate:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      # The last good commit may be any number of commits back.
      - uses: actions/checkout@v4
        with:
          path: app
          fetch-depth: 0
      # Set the variable GCBENCH_REPOSITORY to the OWNER/NAME of a repository that holds gcbench.
      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.GCBENCH_REPOSITORY }}
          path: gcbench
      - uses: actions/setup-go@v5
        with:
          go-version-file: gcbench/go.mod
          cache-dependency-path: "*/go.sum"
      - run: make build
        working-directory: gcbench
      # If GitHub evicts this cache, the next night is a first night, and its summary says so.
      - uses: actions/cache/restore@v4
        with:
          path: nightly
          key: gcbench-last-good-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: gcbench-last-good-
      - run: gcbench/scripts/nightly.sh --last-good ${{ inputs.accept && '--accept' || '' }} app/bench.yaml nightly
      # A night that fails the gate belongs in the history too.
      - if: ${{ !cancelled() }}
        uses: actions/cache/save@v4
        with:
          path: nightly
          key: gcbench-last-good-${{ github.run_id }}-${{ github.run_attempt }}
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: gcbench-history
          path: |
            nightly/history.html
            nightly/history.csv
