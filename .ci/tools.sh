# Installs what the scripts beside it need. They source it from the root of the repository.

ARM=aarch64-unknown-linux-gnu
WASM=wasm32-unknown-unknown
CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/drove

has() { command -v "$1" >/dev/null; }

run() {
    printf '\n== %s\n' "$*"
    "$@"
}

install_packages() {
    local root=()
    ((EUID == 0)) || root=(sudo)
    "${root[@]}" apt-get update -q
    "${root[@]}" apt-get install -qy --no-install-recommends "$@"
}

# Turns to the oldest Rust that Cargo.toml promises, with both cross targets.
use_oldest_rust() {
    local oldest
    oldest=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml).0
    local home=${DROVE_TOOLCHAIN:-$CACHE/rust-$oldest}
    if [[ ! -x $home/bin/cargo ]]; then
        if has rustup && timeout 120 rustup toolchain install "$oldest" --no-self-update \
            --profile minimal --component rust-src --target "$ARM" --target "$WASM"; then
            export RUSTUP_TOOLCHAIN=$oldest
            return
        fi
        micromamba create -qy -p "$home" -c conda-forge \
            "rust=$oldest" "rust-src=$oldest" "rust-std-$ARM=$oldest" "rust-std-$WASM=$oldest"
    fi
    export PATH=$home/bin:$PATH
}

# Turns to a Python that has the packages in requirements.txt.
use_python() {
    python3 -c "import ensurepip" 2>/dev/null || install_packages python3-venv
    [[ -x $CACHE/python/bin/pip ]] || python3 -m venv "$CACHE/python"
    export PATH=$CACHE/python/bin:$PATH
    pip install --quiet --disable-pip-version-check --requirement .ci/requirements.txt
}
