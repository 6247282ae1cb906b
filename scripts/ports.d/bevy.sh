# shellcheck shell=bash disable=SC2154 # scripts/ports sources this
# The Bevy port, in the newest Bevy that our Rust can build.

run_bevy() {
    local -x CARGO_TARGET_DIR=$cache/bevy
    local manifest=(--locked --manifest-path "$root/ports/bevy/Cargo.toml")
    say "drawing $scene in Bevy"
    cargo test "${manifest[@]}" --test capture --no-run
    "${display[@]}" cargo test -q "${manifest[@]}" --test capture -- "$captures" >&2
}

# Clippy would have to build Bevy.
lint_bevy() { cargo fmt --check --manifest-path ports/bevy/Cargo.toml; }
