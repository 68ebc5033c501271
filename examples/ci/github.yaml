# Copy to .github/workflows/slipway.yaml, and set two repository variables:
#   SLIPWAY_URL     where you keep slipway's archive for linux_amd64
#   SLIPWAY_SHA256  its sum, from checksums.txt
name: slipway

on: pull_request

permissions:
  contents: read

jobs:
  review:
    runs-on: ubuntu-latest
    steps:
    # This checks out the pull request merged into its target. So the first parent, HEAD^1, is the base, and no
    # branch's name, which its author chooses, gets near a shell. A depth of 0 also fetches origin/rendered, with
    # which slipway compares. If your rendered branch has another name, add --published origin/NAME below.
    - uses: actions/checkout@v5
      with:
        fetch-depth: 0
        persist-credentials: false

    - name: Install slipway
      id: install
      env:
        SLIPWAY_URL: ${{ vars.SLIPWAY_URL }}
        SLIPWAY_SHA256: ${{ vars.SLIPWAY_SHA256 }}
      run: |
        mkdir "$RUNNER_TEMP/slipway"
        cd "$RUNNER_TEMP/slipway"
        curl --fail --silent --show-error --location --output archive.tar.gz "$SLIPWAY_URL"
        echo "$SLIPWAY_SHA256  archive.tar.gz" | sha256sum -c
        tar -xzf archive.tar.gz --strip-components=1
        pwd >> "$GITHUB_PATH"

    - name: Check every cluster, and annotate the lines at fault
      run: slipway check --base 'HEAD^1' -o github

    - name: Say in the job's summary what the change does to the hub
      if: ${{ !cancelled() && steps.install.outcome == 'success' }}
      run: slipway diff --base 'HEAD^1' -o markdown >> "$GITHUB_STEP_SUMMARY"
