# shellcheck shell=bash disable=SC2154 # scripts/ports sources this
# Bevy 0.20 needs a newer Rust than ours. So its shader modules are fetched, and ours are linked with them.

# The compiler that Bevy 0.20 uses asks for that Rust too, but builds with ours.
wesl_cargo() {
    CARGO_TARGET_DIR=$cache/wesl cargo "$1" -q --locked --ignore-rust-version \
        --manifest-path "$root/tests/ports/wesl/Cargo.toml" -- "${@:2}"
}

run_wesl() {
    local crate
    say "linking the Bevy port with Bevy 0.20's modules"
    for crate in bevy_{pbr,render}; do
        (cd "$work" && cargo info -q "$crate@0.20.1" >/dev/null)
        tar -xf "$(find "${CARGO_HOME:-$HOME/.cargo}/registry/cache" -name "$crate-0.20.1.crate" -print -quit)" -C "$work"
    done
    wesl_cargo run "$root/ports/bevy/assets" "$work"/bevy_{pbr,render}-0.20.1/src
}

lint_wesl() {
    cargo fmt --check --manifest-path tests/ports/wesl/Cargo.toml
    wesl_cargo clippy -D warnings
}
