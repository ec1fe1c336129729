# shellcheck shell=bash
# What the bindings' test scripts share. Sourcing it moves to the repository's root.

cd "$(dirname "${BASH_SOURCE[0]}")/../.." || exit
# shellcheck source=bindings/rig/toolchains.sh
source bindings/rig/toolchains.sh
# shellcheck source=scripts/packages.sh
source scripts/packages.sh

scratch=$(mktemp -d)
sound_server=
trap '[[ -z $sound_server ]] || kill "$sound_server"; rm -rf "$scratch"' EXIT

# No test reaches the machine's own sound devices.
export PULSE_SERVER=unix:$scratch/socket ALSA_CONFIG_PATH=/dev/null

# Sets `built` to the folder that holds `patchcue` and the C library: PATCHCUE_BUILT, if that is set.
build_workspace() {
    built=${PATCHCUE_BUILT:-$target/debug}
    # Selected as scripts/test selects, so that after that nothing is compiled again.
    [[ -n ${PATCHCUE_BUILT:-} ]] || cargo build --quiet --workspace --exclude patchcue-godot --lib --bins --tests
}

# expect render|replay FILE NAME [FLAG...]: writes what a host's NAME.raw must sound like.
expect() {
    "$built/patchcue" "$1" "$2" -o "$scratch/$3.wav" --format f32 "${@:4}" >/dev/null
}

# Copies bindings/rig/music to the scratch folder, with its audio files, and builds it there as music.cues.
make_music_bank() {
    cp -r bindings/rig/music "$scratch"
    python3 bindings/rig/recordings.py "$scratch/music"
    "$built/patchcue" build "$scratch/music" -o "$scratch/music.cues" >/dev/null
}

# Compares every take that is expected with the host's.
compare_takes() {
    local wav pairs=()
    for wav in "$scratch"/*.wav; do
        pairs+=("${wav%.wav}.raw" "$wav")
    done
    python3 bindings/rig/same_sound.py "${pairs[@]}"
}

# Starts a private PulseAudio server, whose one sink is recorded from `sink.monitor`.
start_sound_server() {
    HOME=$scratch XDG_RUNTIME_DIR=$scratch pulseaudio -n --exit-idle-time=-1 --use-pid-file=no --disable-shm \
        -L "module-null-sink sink_name=sink rate=48000 format=float32le norewinds=1" \
        -L "module-native-protocol-unix socket=$scratch/socket auth-anonymous=1" 2>"$scratch/pulse.log" &
    sound_server=$!
    for _ in {1..200}; do
        ! pactl info >/dev/null 2>&1 || return 0
        sleep 0.05
    done
    cat "$scratch/pulse.log" >&2
    return 1
}

# cargo_linted FOLDER COMMAND [ARGUMENT...]: runs cargo on that package, with clippy's warnings denied.
cargo_linted() {
    # Cargo does not know whether what it built before was linted.
    touch "$1/src/lib.rs"
    local next=${RUSTC_WRAPPER:-}
    PATCHCUE_NEXT_WRAPPER=$next RUSTC_WRAPPER=$PWD/bindings/rig/clippy \
        cargo "$2" --quiet --locked --manifest-path "$1/Cargo.toml" --target-dir "$target" "${@:3}"
}
