# Releases the skills that changed and publishes the site on GitHub Pages.
# Once, in the repository's settings: Pages > Source > GitHub Actions.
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
  SKILLSITE_VERSION: 0.1.0
  # Set this repository variable to install skillsite from a git URL instead of crates.io.
  SKILLSITE_GIT: ${{ vars.SKILLSITE_GIT }}

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  check:
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - &restore
        id: cache
        uses: actions/cache@v5
        with:
          path: ~/.cargo/bin/skillsite
          key: skillsite-${{ runner.os }}-${{ env.SKILLSITE_VERSION }}-${{ env.SKILLSITE_GIT }}
      - &install
        name: Install skillsite
        if: steps.cache.outputs.cache-hit != 'true'
        run: cargo install --locked ${SKILLSITE_GIT:+--git "$SKILLSITE_GIT"} "skillsite@$SKILLSITE_VERSION"
      - name: Check
        run: skillsite check --format github
      - name: Show what a merge would release
        run: skillsite release --dry-run

  publish:
    if: github.event_name != 'pull_request'
    runs-on: ubuntu-latest
    # Two runs at once could give one version number to two different skills.
    concurrency:
      group: publish-skills
      cancel-in-progress: false
    permissions:
      contents: write
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v6
        with:
          # The tip of the branch, which holds the ledger of the run that this one waited for.
          ref: ${{ github.ref }}
      - *restore
      - *install
      - id: pages
        uses: actions/configure-pages@v5

      - name: Release
        run: skillsite release

      - name: Check against the live site
        env:
          SITE: ${{ steps.pages.outputs.base_url }}
        run: skillsite check --format github --against "$SITE" --allow-unpublished

      - name: Build
        env:
          SITE: ${{ steps.pages.outputs.base_url }}
        run: skillsite build --out "$RUNNER_TEMP/dist" --base-url "$SITE"

      # Before the deploy: a version that is published and not recorded could be given out again.
      - name: Push the ledger
        run: |
          git add --all
          if ! git diff --cached --quiet; then
            git -c user.name='github-actions[bot]' \
              -c user.email='41898282+github-actions[bot]@users.noreply.github.com' \
              commit --message 'Release skills'
            git push
          fi

      - uses: actions/upload-pages-artifact@v5
        with:
          path: ${{ runner.temp }}/dist
          # Clients find the skills through .well-known.
          include-hidden-files: true
      - id: deploy
        uses: actions/deploy-pages@v4
