# shellcheck shell=bash
# Finds a toolchain on the PATH, or installs one below the target folder. Source it from the root.

target=$(realpath -m "${CARGO_TARGET_DIR:-target}")

# from_conda NAME ADVICE PACKAGE...: sets `prefix` to an environment that has the packages.
from_conda() {
    prefix=$target/toolchains/$1
    [[ ! -e $prefix/is-complete ]] || return 0
    if ! command -v micromamba >/dev/null; then
        echo "error: $2, or install micromamba" >&2
        return 1
    fi
    micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge "${@:3}"
    touch "$prefix/is-complete"
}

# cargo_for TRIPLE COMMAND [ARGUMENT...]: runs cargo with a compiler that has that target.
cargo_for() {
    local triple=$1 version=1.94.0 flags=() PATH=$PATH
    if [[ ! -d $(rustc --print target-libdir --target "$triple") ]] &&
        ! rustup target add "$triple" 2>/dev/null; then
        # conda-forge has no later standard library for Android.
        [[ $triple != *android* ]] || version=1.93.1 flags=(--ignore-rust-version)
        from_conda "rust-$triple" "run \`rustup target add $triple\`" "rust=$version" "rust-std-$triple=$version"
        PATH=$prefix/bin:$PATH
    fi
    # Apart from the host's, whose build scripts another compiler would make stale.
    cargo "$2" --target "$triple" --target-dir "$target/cross" "${flags[@]}" "${@:3}"
}

# use_rust_with_source VERSION: from here on, `cargo` is of that version and can build the standard library.
use_rust_with_source() {
    local source=lib/rustlib/src/rust/library
    if [[ -d $(RUSTUP_AUTO_INSTALL=0 rustc "+$1" --print sysroot 2>/dev/null)/$source ]] ||
        rustup toolchain install "$1" --profile minimal --component rust-src --no-self-update >/dev/null 2>&1; then
        export RUSTUP_TOOLCHAIN=$1
    else
        from_conda "rust-$1" "run \`rustup toolchain install $1 --component rust-src\`" "rust=$1" "rust-src=$1"
        export PATH=$prefix/bin:$PATH
    fi
}

use_dotnet() {
    export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1
    [[ -z $(dotnet --list-sdks 2>/dev/null) ]] || return 0
    from_conda dotnet "install the .NET SDK, 8 or later" dotnet-sdk=8
    export DOTNET_ROOT=$prefix/lib/dotnet PATH=$prefix/lib/dotnet:$PATH DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1
}
