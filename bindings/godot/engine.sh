# shellcheck shell=bash
# Finds Godot, or unpacks Debian unstable's below the target folder. Source it after rig.sh.

# Sets the array `godot` to the command that starts it.
# shellcheck disable=SC2034
use_godot() {
    # Otherwise a dev build of godot-rust allocates a backtrace for each call, on the audio thread too.
    export RUST_LIB_BACKTRACE=0
    godot=(godot)
    ! command -v godot >/dev/null || return 0
    local root=${target:?}/toolchains/godot libraries
    [[ -e $root/is-complete ]] || unpack_godot "$root"
    libraries=$root/usr/lib/$(uname -m)-linux-gnu
    # Through its own loader, since it needs a newer C library than the system may have.
    godot=("$libraries"/ld-linux-*.so.? --library-path "$libraries:$libraries/pulseaudio" "$root/usr/bin/godot")
}

# apt gets a state of its own, so the system's packages are left alone.
unpack_godot() {
    local state=${scratch:?}/apt mirror package
    # shellcheck disable=SC2016 # apt expands it.
    mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' | grep -m1 '/debian/$') || {
        echo "error: put Godot 4.5 or later on the PATH as \`godot\`" >&2
        return 1
    }
    install_packages debian-archive-keyring
    mkdir -p "$state"/{lists,archives}/partial "$state/none" "$1"
    touch "$state/status"
    echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror sid main" >"$state/sources.list"
    local apt=(apt-get -qq -o Dir::State="$state" -o Dir::State::status="$state/status" -o Dir::Cache="$state"
        -o Dir::Etc::SourceList="$state/sources.list" -o Dir::Etc::SourceParts="$state/none"
        -o APT::Sandbox::User="$(id -un)")
    "${apt[@]}" update
    "${apt[@]}" install --yes --download-only --no-install-recommends godot
    for package in "$state"/archives/*.deb; do
        dpkg-deb --extract "$package" "$1"
    done
    touch "$1/is-complete"
}
