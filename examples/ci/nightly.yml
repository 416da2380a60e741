# A nightly gate. Copy it to .github/workflows in a repository that holds gcbench.
name: gcbench nightly
on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:
    inputs:
      accept:
        description: Take this run's cost as the new normal
        type: boolean
        default: false
permissions:
  contents: read
# Two nights at once would each save a history without the other.
concurrency: gcbench-nightly

jobs:
  gate:
    # Hosted runners differ from night to night. The gate allows for the drift
    # that it has seen, but one quiet machine of your own shows far smaller changes.
    # For your own benchmarks, last-good.yml needs neither.
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - run: make build
      - uses: actions/cache/restore@v4
        with:
          path: nightly
          key: gcbench-nightly-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: gcbench-nightly-
      - run: scripts/nightly.sh ${{ inputs.accept && '--accept' || '' }} configs/nightly.yaml nightly
      # A night that fails the gate belongs in the history too.
      - if: ${{ !cancelled() }}
        uses: actions/cache/save@v4
        with:
          path: nightly
          key: gcbench-nightly-${{ github.run_id }}-${{ github.run_attempt }}
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: gcbench-history
          path: |
            nightly/history.html
            nightly/history.csv
