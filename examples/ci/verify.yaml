# Copy to .github/workflows/ in the repository that holds your manifests. docs/ci.md explains it.
name: Verify model releases

on:
  pull_request:
  schedule:
    - cron: "17 6 * * *" # Approvals and permissions expire without a commit.

permissions:
  contents: read

defaults:
  run:
    shell: bash # Naming it turns on pipefail, so a failed render fails the step.

jobs:
  verify:
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Check out the policy that is in force, so that a pull request cannot loosen its own
        uses: actions/checkout@v4
        with:
          ref: ${{ github.event.repository.default_branch }}
          path: in-force
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.15"
      - name: Install modelseal
        env:
          SOURCE: ${{ vars.MODELSEAL_SOURCE }}
        run: pip install "$SOURCE"
      - name: Verify
        run: kustomize build models | modelseal verify in-force/policy in-force/restrictions - -o junit | tee modelseal.xml
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: modelseal-junit
          path: modelseal.xml
