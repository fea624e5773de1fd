#!/usr/bin/env bash
# Sets up, builds, tests and measures Oriel from a clone.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")"
source scripts/setup.sh
source scripts/installs.sh

usage() {
  cat <<'EOT'
./x demo                  build and play the third-person template; with no display, play it headless and save a picture
./x test [--full]         lints, then every test; --full adds the optimised builds, their size goals, installing and the benchmarks' own checks
./x build                 the optimised command, at target/release/oriel, with its web runtimes beside it
./x package               an archive of those, in dist/, that makes TypeScript games with no Rust
./x bench SUITE [--json]  measure beside the peers; the suites are ecs, physics, net, script, session, baseline, render, web and size
./x docs                  write the generated pages and TypeScript, and add what is new to the listings in surface/
./x gallery               draw the scenes of examples/gallery into docs/gallery.md
EOT
}

# Where cargo leaves finished programs.
target_dir() {
  cargo metadata --no-deps --format-version 1 | sed -E 's/.*"target_directory":"([^"]*)".*/\1/'
}

demo() {
  set_up
  cargo build --locked -p oriel-cli
  local oriel
  oriel=$(target_dir)/debug/oriel
  rm -rf target/foxhop
  "$oriel" new target/foxhop --template third-person
  local play=("$oriel" run --project target/foxhop)
  if [[ $OSTYPE != linux* || -n ${DISPLAY:-}${WAYLAND_DISPLAY:-} ]]; then
    "${play[@]}"
  else
    say "There is no display, so the game plays a recorded input, headless"
    "${play[@]}" --headless --ticks 108 --input scripts/demo.input.json --shot target/demo.png
  fi
}

lint() {
  say "Formatting"
  cargo fmt --all --check
  cargo fmt --all --check --manifest-path bench/peers/Cargo.toml
  # The peers use the engine's crates, so their lock file goes stale with those crates' dependencies.
  cargo update --quiet --workspace --locked --manifest-path bench/peers/Cargo.toml
  say "Biome and tsc"
  npm run --silent lint
  say "Clippy"
  cargo clippy --locked --workspace --all-targets -- -D warnings
  if with_wasm cargo clippy --version &>/dev/null; then
    with_wasm cargo clippy --locked -p oriel -p oriel-web --features oriel/session --target "$WASM" -- -D warnings
  else
    say "The wasm toolchain has no Clippy, so the browser's Rust is not linted"
  fi
}

tests() {
  set_up
  [[ -z $LACKING ]] || exit 1
  lint
  say "The command and its web runtime"
  # As the tests build it, so that no library is compiled twice.
  cargo test --locked --workspace --no-run
  "$(target_dir)/debug/oriel" runtime
  say "The public surface"
  python3 scripts/surface/check.py "$(target_dir)/debug/oriel"
  say "Rust tests"
  cargo test --locked --workspace --no-fail-fast
  say "Browser tests"
  ORIEL="$(target_dir)/debug/oriel" npm test --silent
}

full_tests() {
  # Installing and the games made below would each compile the same libraries in a folder of their own.
  export CARGO_BUILD_BUILD_DIR=${CARGO_BUILD_BUILD_DIR:-$(target_dir)}
  say "Threads with shared memory"
  ! rust_has_wasm || [[ -d $(rustc --print sysroot)/lib/rustlib/src ]] || rustup component add rust-src
  cargo test --locked --workspace --test cli -- --ignored threads::
  say "Ten minutes of making and dropping things"
  cargo test --locked --workspace --test public -- --ignored soak::
  # First, so that it is this command that has to build the runtimes.
  say "Installing with cargo"
  try_cargo_install
  say "The optimised command, from another folder"
  package
  (cd / && "$OLDPWD/target/release/oriel" run --project "$OLDPWD/examples/collect" --release --no-gpu --ticks 600)
  say "Installing from the archive"
  try_archive "$ARCHIVE"
  say "Real web builds: that they play, and their sizes"
  bench size --goals
  say "The benchmarks, tiny"
  bench physics --tiny
  bench net --tiny --ts
  bench script --tiny
  bench render --tiny
  bench web --tiny
}

build() {
  set_up
  cargo build --locked --release -p oriel-cli
  local built
  built=$(target_dir)/release/oriel
  mkdir -p target/release
  [[ $built -ef target/release/oriel ]] || install "$built" target/release/oriel
  local playing common whole beside=target/release/oriel-runtime
  if playing=$(target/release/oriel runtime) && common=$(target/release/oriel runtime --ship web) &&
    whole=$(target/release/oriel runtime --ship web-whole); then
    # Only this command's own are kept, so that all can be copied anywhere together.
    rm -rf "$beside.new" && mkdir "$beside.new" && cp -R "$playing" "$common" "$whole" "$beside.new"
    rm -rf "$beside" && mv "$beside.new" "$beside"
    chmod -R a+rX "$beside"
  elif has_wasm; then
    exit 1
  fi
  say "Built $PWD/target/release/oriel"
}

docs() {
  ORIEL_WRITE_DOCS=1 cargo test --workspace --test script the_generated_part
  ORIEL_WRITE_DOCS=1 cargo test --workspace --test cli docs::
  python3 scripts/surface/check.py "$(target_dir)/debug/oriel" --write
}

package() {
  build
  local native
  native=$(target/release/oriel runtime --ship native)
  cp -R "$native" target/release/oriel-runtime
  chmod -R a+rX target/release/oriel-runtime
  ARCHIVE=$(python3 scripts/package.py target/release)
  say "Wrote $ARCHIVE"
}

bench() {
  local peers=${ORIEL_PEERS_TARGET:-$CACHE/peers-target}
  case ${1:-} in
    ecs) (cd bench/peers && CARGO_TARGET_DIR=$peers CARGO_BUILD_BUILD_DIR=$peers cargo run --locked --release -p ecs -- "${@:2}") ;;
    physics) cargo run --locked --release -p physics-bench -- "${@:2}" ;;
    net) build; cargo run --locked --release -p net-bench -- target/release/oriel "${@:2}" ;;
    script) build; python3 bench/script/run.py "$PWD/target/release/oriel" "${@:2}" ;;
    session) build; python3 bench/session/run.py target/release/oriel "${@:2}" ;;
    baseline) build; npx tsc -p web/tests; ORIEL=target/release/oriel node target/web-tests/tests/baseline.bench.js ;;
    size) build; python3 bench/size/run.py target/release/oriel "${@:2}" ;;
    render | web) build; ORIEL_PEERS_TARGET=$peers with_pillow bench/render/run.py "$@" ;;
    *) usage >&2 && exit 2 ;;
  esac
}

case "$*" in
  demo) demo ;;
  test) tests; say "All passed" ;;
  "test --full") tests; full_tests; say "All passed" ;;
  build) build ;;
  package) package ;;
  bench\ *) bench "${@:2}" ;;
  docs) docs ;;
  gallery) ORIEL_WRITE_DOCS=1 ORIEL_WRITE_GALLERY=1 cargo test --workspace --test cli gallery::the_page ;;
  "" | help | -h | --help) usage ;;
  *) usage >&2 && exit 2 ;;
esac
