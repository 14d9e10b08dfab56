# Releases the skills that changed and publishes the site on GitHub Pages.
# Once, in the repository's settings: Pages > Source > GitHub Actions.
#
# Only `check` and `build` run skillsite, and they can only read. The jobs that write run none of it.
name: Publish skills

on:
  push:
    branches: [main, master]
  pull_request:
  # A static site retires a version only when it is built again. Sunsets fall at 00:00 UTC.
  schedule:
    - cron: "17 0 * * *"
  workflow_dispatch:

env:
  # If true, the branch takes no pushes: authors release in their pull requests, and a merge only
  # publishes. Make `check` a required status check.
  PROTECTED: false

  # Pages holds one site, which anyone can usually read. If skillsite.toml has audiences, name the
  # one to publish. Or set PUBLISH_ALL to true, if all who can read the site may see every skill.
  AUDIENCE: ""
  PUBLISH_ALL: false

  # Where skillsite comes from. Set one pair, here or as repository variables.
  # A git URL, and a full commit.
  SKILLSITE_GIT: ${{ vars.SKILLSITE_GIT }}
  SKILLSITE_REV: ${{ vars.SKILLSITE_REV }}
  # Or a release's .tar.gz for Linux, and its SHA-256. This pair wins over the other.
  SKILLSITE_URL: ${{ vars.SKILLSITE_URL }}
  SKILLSITE_SHA256: ${{ vars.SKILLSITE_SHA256 }}

permissions:
  contents: read

# Two runs at once could give one version number to two different skills.
concurrency:
  group: ${{ github.event_name == 'pull_request' && github.ref || 'publish-skills' }}
  cancel-in-progress: false

defaults:
  run:
    shell: bash

jobs:
  check:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    steps:
      - &pin
        id: pin
        name: Require a pinned source of skillsite
        run: |
          if [[ -n $SKILLSITE_URL && $SKILLSITE_SHA256 =~ ^[0-9a-fA-F]{64}$ ]]; then
            echo "pin=$SKILLSITE_SHA256" >> "$GITHUB_OUTPUT"
          elif [[ -z $SKILLSITE_URL && -n $SKILLSITE_GIT && $SKILLSITE_REV =~ ^[0-9a-fA-F]{40}$ ]]; then
            echo "pin=$SKILLSITE_REV" >> "$GITHUB_OUTPUT"
          else
            echo "::error::Under Settings > Secrets and variables > Actions > Variables, set" \
              "SKILLSITE_GIT to skillsite's git URL and SKILLSITE_REV to a full commit, not a branch or tag;" \
              "or SKILLSITE_URL to a release archive and SKILLSITE_SHA256 to its checksum."
            exit 1
          fi
          echo "$RUNNER_TEMP/skillsite/bin" >> "$GITHUB_PATH"
      - &restore
        id: cache
        uses: actions/cache@v5
        with:
          path: ${{ runner.temp }}/skillsite/bin
          key: skillsite-${{ runner.os }}-${{ runner.arch }}-${{ steps.pin.outputs.pin }}
      - &install
        name: Install skillsite
        if: steps.cache.outputs.cache-hit != 'true'
        run: |
          mkdir -p "$RUNNER_TEMP/skillsite/bin"
          cd "$RUNNER_TEMP/skillsite"
          if [ -n "$SKILLSITE_URL" ]; then
            curl -fsSL --retry 3 --output release.tar.gz --url "$SKILLSITE_URL"
            echo "$SKILLSITE_SHA256  release.tar.gz" | sha256sum --check --strict
            tar -xzf release.tar.gz -C bin --strip-components 1 --wildcards '*/skillsite'
          else
            cargo install --locked --root . --git "$SKILLSITE_GIT" --rev "$SKILLSITE_REV" skillsite
          fi
      - uses: actions/checkout@v6
        with:
          # The commit is the pull request's merge, and its first parent is the base branch.
          fetch-depth: 2
          lfs: true
          submodules: recursive
          persist-credentials: false
      - &audience
        name: Ask for a choice among audiences
        run: |
          if [[ -z $AUDIENCE && $PUBLISH_ALL != true ]] &&
            grep -Eqs '^[^#[:alnum:]]*audiences\b' skillsite.toml; then
            echo "::error::skillsite.toml has audiences, and this workflow would publish every skill." \
              "Set AUDIENCE in it to the one to publish, or set 'PUBLISH_ALL: true'."
            exit 1
          fi
      - name: Check
        run: skillsite check --format github --base HEAD^1 ${AUDIENCE:+--audience "$AUDIENCE"}
      - name: Show what is left to release
        run: |
          skillsite release
          if [[ $PROTECTED == true && -n $(git status --porcelain) ]]; then
            echo "::error::Run 'skillsite release' on this branch, and push what it changes."
            exit 1
          fi

  build:
    if: github.event_name != 'pull_request'
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pages: read
    outputs:
      site: ${{ steps.pages.outputs.base_url }}
      commit: ${{ steps.checkout.outputs.commit }}
      artifact: ${{ steps.upload.outputs.artifact_id }}
      changed: ${{ steps.compare.outputs.changed }}
    steps:
      - *pin
      - *restore
      - *install
      - id: checkout
        uses: actions/checkout@v6
        with:
          # The tip of the branch, which holds the ledger of the run that this one waited for.
          ref: ${{ github.ref }}
          lfs: true
          submodules: recursive
          persist-credentials: false
      - *audience
      - id: pages
        uses: actions/configure-pages@v6

      - name: Release
        env:
          SITE: ${{ steps.pages.outputs.base_url }}
        run: |
          against=(--against "$SITE" --allow-unpublished ${AUDIENCE:+--audience "$AUDIENCE"})
          if [[ $PROTECTED == true ]]; then
            skillsite check --format github "${against[@]}" --no-superseded
          else
            skillsite release
            skillsite check --format github "${against[@]}"
          fi

      # To sign the site, put an OpenSSH Ed25519 private key into the secret SKILLSITE_SIGNING_KEY.
      - name: Build
        env:
          SITE: ${{ steps.pages.outputs.base_url }}
          SKILLSITE_SIGNING_KEY: ${{ secrets.SKILLSITE_SIGNING_KEY }}
        run: skillsite build --out "$RUNNER_TEMP/dist" --base-url "$SITE" ${AUDIENCE:+--audience "$AUDIENCE"}

      - id: compare
        name: Collect what changed
        env:
          SITE: ${{ steps.pages.outputs.base_url }}
        run: |
          mkdir -p "$RUNNER_TEMP/release"
          cp "$RUNNER_TEMP/dist/manifest.json" "$RUNNER_TEMP/release"
          git add --all
          git diff --cached --binary > "$RUNNER_TEMP/release/ledger.patch"
          if [ -s "$RUNNER_TEMP/release/ledger.patch" ] ||
            ! curl -fsL --max-time 60 "$SITE/manifest.json" | cmp -s - "$RUNNER_TEMP/dist/manifest.json"; then
            echo changed=true >> "$GITHUB_OUTPUT"
          fi

      - uses: actions/upload-artifact@v6
        with:
          name: release
          path: ${{ runner.temp }}/release
          overwrite: true
      - id: upload
        uses: actions/upload-pages-artifact@v5
        with:
          path: ${{ runner.temp }}/dist
          # Clients find the skills through .well-known.
          include-hidden-files: true

  # Before the deploy: a version that is published and not recorded could be given out again.
  record:
    needs: build
    if: github.event_name != 'schedule' || needs.build.outputs.changed == 'true'
    runs-on: ubuntu-latest
    permissions:
      contents: write
    outputs:
      deployment: ${{ steps.name.outputs.commit }}
    env:
      GIT_AUTHOR_NAME: &bot github-actions[bot]
      GIT_AUTHOR_EMAIL: &email 41898282+github-actions[bot]@users.noreply.github.com
      GIT_COMMITTER_NAME: *bot
      GIT_COMMITTER_EMAIL: *email
    steps:
      - uses: actions/checkout@v6
        with:
          ref: ${{ github.ref }}
      - &download
        uses: actions/download-artifact@v7
        with:
          name: release
          path: ${{ runner.temp }}/release

      - name: Push the ledger
        env:
          BUILT_COMMIT: ${{ needs.build.outputs.commit }}
        run: |
          [ -s "$RUNNER_TEMP/release/ledger.patch" ] || exit 0
          if [ "$(git rev-parse HEAD)" != "$BUILT_COMMIT" ]; then
            echo "::error::The branch has moved since the build. The next run will release it."
            exit 1
          fi
          git apply --cached --whitespace=nowarn "$RUNNER_TEMP/release/ledger.patch"
          # A release writes the ledger, and version numbers into Markdown files that exist.
          ledger=':(exclude,glob)**/.releases/**'
          if ! git diff --cached --stat --exit-code -- "$ledger" ':(exclude,icase)*.md' ||
            ! git diff --cached --stat --exit-code --no-renames --diff-filter=m -- "$ledger"; then
            echo "::error::The build changed the files above, which are no part of a release."
            exit 1
          fi
          git commit --message 'Release skills'
          if ! git push origin "HEAD:$GITHUB_REF"; then
            echo "::error::The ledger was not pushed. If the branch is protected, set" \
              "'PROTECTED: true' in this workflow, and release in a pull request."
            exit 1
          fi

      # Pages names a deployment by a commit, and may keep the old site when it is given the same
      # one twice. A sunset changes no commit, so make an empty one, away from your history.
      - id: name
        name: Make a commit to name the deployment
        if: github.event_name != 'push' || github.run_attempt != 1
        run: |
          message="Deploy run $GITHUB_RUN_ID, attempt $GITHUB_RUN_ATTEMPT"
          commit=$(git commit-tree -m "$message" "$(git mktree < /dev/null)")
          git push --force origin "$commit:refs/heads/skillsite-deployment"
          echo "commit=$commit" >> "$GITHUB_OUTPUT"

  deploy:
    needs: [build, record]
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ needs.build.outputs.site }}
    steps:
      - *download
      - if: needs.record.outputs.deployment == ''
        uses: actions/deploy-pages@v5

      # The request that deploy-pages makes, which cannot be told to use another commit.
      - name: Deploy under the new commit
        if: needs.record.outputs.deployment != ''
        env:
          TOKEN: ${{ github.token }}
          ARTIFACT: ${{ needs.build.outputs.artifact }}
          COMMIT: ${{ needs.record.outputs.deployment }}
        run: |
          curl -fsS --retry 3 --header "Authorization: Bearer $ACTIONS_ID_TOKEN_REQUEST_TOKEN" \
            "$ACTIONS_ID_TOKEN_REQUEST_URL" |
            jq '{artifact_id: (env.ARTIFACT | tonumber), pages_build_version: env.COMMIT, oidc_token: .value}' \
              > "$RUNNER_TEMP/deployment.json"
          curl -sS --fail-with-body --header "Authorization: Bearer $TOKEN" \
            --json "@$RUNNER_TEMP/deployment.json" "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/pages/deployments"

      # The manifest holds the hash of every file. The CDN may keep old files for ten minutes.
      - name: Check that the live site is the one that was built
        env:
          SITE: ${{ needs.build.outputs.site }}
        run: |
          cd "$RUNNER_TEMP/release"
          sha256sum manifest.json > expected
          jq -r '.files | to_entries[] | select(.key | IN("index.json", ".well-known/agent-skills/index.json"))
            | "\(.value.sha256)  \(.key)"' manifest.json >> expected
          is_live() {
            while read -r hash path; do
              live=$(curl -fsSL --max-time 60 "$SITE/$path" | sha256sum) || true
              if [ "${live%% *}" != "$hash" ]; then
                echo "$SITE/$path is not the one that was built"
                return 1
              fi
            done < expected
          }
          for _ in {1..60}; do
            if is_live; then exit 0; fi
            sleep 15
          done
          echo "::error::After 15 minutes, $SITE is still not the site that was built."
          exit 1
