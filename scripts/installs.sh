# Installs `oriel` each way, far from the checkout, and takes every template to a verified zip. Sourced by ./x.

# ship ORIEL FOLDER TEMPLATE LANGUAGE
ship() {
  say "$3, in $4"
  "$1" new "$2/$3-$4" --template "$3" --lang "$4"
  (cd "$2/$3-$4" && "$1" test && "$1" build --web --out game.zip && "$1" verify game.zip)
}

TEMPLATES=(empty third-person platformer arena)

# A cargo that is asked for fails, and the cache is empty, so all must come from the archive.
try_archive() (
  away=$(mktemp -d) && trap 'rm -rf "$away"' EXIT
  tar -xzf "$1" -C "$away" --strip-components 1
  "$away/oriel" --version --json | grep -F '"revision":null'
  mkdir "$away/no-rust" && ln -s "$(type -P false)" "$away/no-rust/cargo"
  export PATH=$away/no-rust:$PATH XDG_CACHE_HOME=$away/cache
  for template in "${TEMPLATES[@]}"; do ship "$away/oriel" "$away" "$template" ts; done
  for game in topple swarm sumo; do
    git archive "HEAD:examples/$game" --prefix "$game/" | tar -x -C "$away"
    (cd "$away/$game" && "$away/oriel" build --web --out game.zip && "$away/oriel" verify game.zip)
  done
  (cd "$away/empty-ts" && "$away/oriel" build --native --out native)
)

# This installs the last commit, not the working tree.
try_cargo_install() (
  away=$(mktemp -d) && trap 'rm -rf "$away"' EXIT
  # In a build folder that is kept, cargo would take another revision's crates for these. All stand on the
  # first two, but for the build scripts of the others.
  apart=(--config=profile.release.package.oriel-{core,macros,cli,link}.codegen-units=$((256 + 0x$(git rev-parse --short=7 HEAD))))
  cargo install --locked --git "file://$PWD" --root "$away" "${apart[@]}" oriel-cli
  for template in "${TEMPLATES[@]}"; do ship "$away/bin/oriel" "$away" "$template" ts; done
  ship "$away/bin/oriel" "$away" empty rust
  grep -F "rev = \"$(git rev-parse HEAD)\"" "$away/empty-rust/Cargo.toml"
)
