# Finds what a clone lacks, says so, and then installs it. Sourced by ./x. A second run installs nothing.

CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/oriel
WASM=wasm32-unknown-unknown
# For a Rust that cannot add the wasm target. The `oriel` command looks here too.
WASM_TOOLCHAIN=$CACHE/wasm-toolchain
WASM_PACKAGES=(rust=1.96.0 "rust-std-$WASM=1.96.0" rust-src=1.96.0)
# For a system whose own Node.js is too old, as Debian 12's is.
NODE=$CACHE/node
[[ ! -d $NODE ]] || PATH=$NODE/bin:$PATH

# Mesa warns at every start without it.
export XDG_RUNTIME_DIR=${XDG_RUNTIME_DIR:-${TMPDIR:-/tmp}}

say() { printf '\n== %s\n' "$*" >&2; }
fail() { printf 'error: %s\n' "$*" >&2; exit 1; }
has() { command -v "$1" >/dev/null; }

rust_has_wasm() { [[ -d $(rustc --print target-libdir --target "$WASM" 2>/dev/null) ]]; }
has_wasm() { rust_has_wasm || [[ -d $WASM_TOOLCHAIN/lib/rustlib/$WASM ]]; }
has_chromium() { [[ -n ${ORIEL_CHROMIUM:-} ]] || has chromium || has chromium-browser || has google-chrome; }
has_node() { has npm && has node && (($(node -p 'parseInt(process.versions.node)') >= 20)); }
has_npm_packages() { cmp -s package-lock.json node_modules/.installed-lock.json; }

# Runs a command with a Rust that can build for the browser first on the PATH.
with_wasm() {
  if rust_has_wasm; then
    "$@"
  else
    # Cargo would otherwise prefer the subcommands in its home folder, which belong to the other Rust.
    PATH=$WASM_TOOLCHAIN/bin:$PATH:${CARGO_HOME:-$HOME/.cargo}/bin "$@"
  fi
}

# Runs a Python script. Debian's Pillow is for Debian's Python, which may not be the first on the PATH.
with_pillow() {
  if python3 -c 'import PIL' 2>/dev/null; then python3 "$@"; else /usr/bin/python3 "$@"; fi
}

# Prints the Debian packages that are wanted and absent. A program from another source counts as present.
missing_packages() {
  local package wanted=(
    libvulkan1 mesa-vulkan-drivers                  # a Vulkan driver that needs no GPU
    libc6-dev pkg-config libasound2-dev libudev-dev # headers, also for sound and gamepads
    xvfb xauth xdotool                              # a display for tests, and keys to press on it
    libxkbcommon-x11-0 libxcursor1 libxi6 libx11-xcb1 # what a window loads
  )
  has cc || wanted+=(gcc)
  has c++ || wanted+=(g++)
  has openssl || wanted+=(openssl)
  has nginx || [[ -x /usr/sbin/nginx ]] || wanted+=(nginx)
  has python3 || wanted+=(python3)
  python3 -c 'import PIL' 2>/dev/null || wanted+=(python3-pil) # the benchmarks' pictures
  has npm || wanted+=(nodejs npm)
  has_chromium || wanted+=(chromium)
  has ffmpeg || wanted+=(ffmpeg)
  for package in "${wanted[@]}"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null) =~ (^|$'\n')installed ]] || echo "$package"
  done
}

install_packages() {
  local root=()
  if ((EUID != 0)); then
    has sudo || fail "as root, run: apt-get install $*"
    root=(sudo)
  fi
  "${root[@]}" apt-get update -qq
  "${root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
  # Debian starts it as a web server, but the tests only run its program.
  [[ " $* " != *" nginx "* || ! -d /run/systemd/system ]] || "${root[@]}" systemctl disable --now nginx
}

from_conda_forge() {
  local conda
  conda=$(command -v micromamba mamba conda | head -n 1) || true
  [[ -n $conda ]] && "$conda" create -y -q -p "$1" --override-channels -c conda-forge "${@:2}"
}

install_wasm() {
  { has rustup && rustup target add "$WASM"; } || from_conda_forge "$WASM_TOOLCHAIN" "${WASM_PACKAGES[@]}"
}

install_node() {
  from_conda_forge "$NODE" "nodejs>=20" && PATH=$NODE/bin:$PATH
}

install_npm_packages() {
  npm ci --no-audit --no-fund && cp package-lock.json node_modules/.installed-lock.json
}

# Whatever cannot be had for the browser is left in LACKING, since a native game does without it.
set_up() {
  has cargo || fail "install Rust first, from https://rustup.rs"
  local packages=() plan=()
  if has apt-get; then
    packages=($(missing_packages))
  elif [[ $OSTYPE == linux* ]]; then
    say "This is not Debian: Oriel needs a Vulkan driver and libxkbcommon-x11, and its tests Xvfb and xdotool"
  fi
  ((${#packages[@]} == 0)) || plan+=("Debian packages, with apt-get: ${packages[*]}")
  has_wasm || plan+=("Rust's $WASM target, with rustup, or else from conda-forge into $WASM_TOOLCHAIN")
  has_node || plan+=("Node.js from conda-forge into $NODE, unless the system's is version 20 or later")
  has_npm_packages || plan+=("the npm packages of package-lock.json, into node_modules/")
  if ((${#plan[@]} > 0)); then
    say "This will now install:"
    printf '   - %s\n' "${plan[@]}" >&2
  fi

  LACKING=""
  ((${#packages[@]} == 0)) || install_packages "${packages[@]}"
  has_wasm || install_wasm || LACKING+=$'\n'"   - rustup with the target $WASM, or micromamba"
  has_node || install_node || LACKING+=$'\n'"   - Node.js 20 or later with npm, or micromamba"
  has_npm_packages || install_npm_packages || LACKING+=$'\n'"   - the npm packages, with: npm ci"
  has_chromium || LACKING+=$'\n'"   - Chromium, on the PATH or named by ORIEL_CHROMIUM"
  [[ -z $LACKING ]] || say "For the browser and the tests, please install:$LACKING"
}
