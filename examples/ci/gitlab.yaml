# Copy to .gitlab-ci.yml, or include it from there, and set two CI/CD variables that are not protected:
#   SLIPWAY_URL     where you keep slipway's archive for linux_amd64
#   SLIPWAY_SHA256  its sum, from checksums.txt
.slipway:
  image: alpine:3
  rules:
  - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    # The default clone may end before the base, and lacks origin/rendered, with which slipway compares.
    # If your rendered branch has another name, add --published origin/NAME below.
    GIT_DEPTH: "0"
  before_script:
  - tools=$(mktemp -d)
  - wget -q -O "$tools/archive.tar.gz" "$SLIPWAY_URL"
  - echo "$SLIPWAY_SHA256  $tools/archive.tar.gz" | sha256sum -c
  - tar -xzf "$tools/archive.tar.gz" -C "$tools" --strip-components=1
  - export PATH="$tools:$PATH"

# The base is given as a commit, so that no branch's name gets near a shell. The first variable is set in merged
# results pipelines and merge trains, where the second would count other people's changes as this one's.
slipway-check:
  extends: .slipway
  script:
  - slipway check --base "${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}"

slipway-diff:
  extends: .slipway
  script:
  - slipway diff --base "${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}" -o markdown > slipway-diff.md
  after_script:
  - cat slipway-diff.md
  artifacts:
    when: always
    expose_as: slipway diff
    paths: [slipway-diff.md]
