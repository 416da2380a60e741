# A gate for pull requests. Copy it to .github/workflows in your own repository, and give it a bench.yaml such as
#   workloads: [{name: parse, gotest: ./parser, bench: Parse}]
#   heaps: default
name: gcbench
on: pull_request
permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      # This is the pull request merged into its base, so the first parent is the base.
      - uses: actions/checkout@v4
        with:
          path: app
          fetch-depth: 2
      # Set the variable GCBENCH_REPOSITORY to the OWNER/NAME of a repository that holds gcbench.
      - uses: actions/checkout@v4
        with:
          repository: ${{ vars.GCBENCH_REPOSITORY }}
          path: gcbench
      - uses: actions/setup-go@v5
        with:
          go-version-file: gcbench/go.mod
          cache-dependency-path: "*/go.sum"
      - run: go install ./cmd/gcbench
        working-directory: gcbench
      - run: gcbench run app/bench.yaml --against HEAD~1 --out run
      # The step above has already passed or failed the job. To post this as a comment too, grant
      # pull-requests: write, and give the file to "gh pr comment --body-file".
      - if: ${{ !cancelled() }}
        run: cat run/comment.md >> "$GITHUB_STEP_SUMMARY" || true
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: gcbench-report
          path: |
            run/report.html
            run/sites
