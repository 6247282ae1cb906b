# shellcheck shell=bash disable=SC2154 # scripts/ports sources this
# The Godot addon, under each renderer.

# Debian 12 has only Godot 3, and its lavapipe crashes under Godot's MSAA. So a later release's Godot and
# Mesa are unpacked with their libraries, and run under that release's own loader. Nothing is installed.
unpack_godot() {
    local into=$1 state=$work/apt deb libraries
    has apt-get || { say "install Godot 4.6 or later, and set GODOT" && return 1; }
    say "unpacking Godot and Mesa from Debian forky into $into"
    install_packages debian-archive-keyring
    mkdir -p "$state"/{lists,archives}/partial "$into"
    echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg check-valid-until=no]" \
        "http://deb.debian.org/debian forky main" >"$state/sources.list"
    touch "$state/status"
    local apt=(apt-get -qq -o "Dir::Etc::SourceList=$state/sources.list" -o Dir::Etc::SourceParts=-
        -o "Dir::State=$state" -o "Dir::State::status=$state/status" -o "Dir::Cache=$state"
        -o APT::Sandbox::User=root -o Acquire::Languages=none)
    "${apt[@]}" update >&2
    "${apt[@]}" install -y --download-only --no-install-recommends \
        godot mesa-vulkan-drivers libvulkan1 libgl1 libglx-mesa0 libgl1-mesa-dri >&2
    for deb in "$state"/archives/*.deb; do dpkg -x "$deb" "$into"; done
    libraries=$(echo "$into"/usr/lib/*-linux-gnu)
    {
        printf '#!/usr/bin/env bash\nexport VK_ICD_FILENAMES=%q LIBGL_DRIVERS_PATH=%q\n' \
            "$into"/usr/share/vulkan/icd.d/lvp_icd*.json "$libraries/dri"
        printf 'exec %q --library-path %q %q "$@"\n' \
            "$libraries"/ld-linux-*.so.? "$libraries:$libraries/pulseaudio" "$into/usr/bin/godot"
    } >"$into/godot"
    chmod +x "$into/godot"
}

# godot_script RENDERER SCRIPT. After an error, Godot goes on and exits with 0, or never does.
godot_script() {
    local log=$work/godot.log
    if ! "${display[@]}" "$GODOT" --path "$work/godot" --audio-driver Dummy --resolution 640x360 \
        --rendering-method "$1" -s "tests/$2" -- "$captures" &>"$log" || grep -q ERROR "$log"; then
        cat "$log" >&2 && return 1
    fi
}

run_godot() {
    if [[ -z ${GODOT:-} ]]; then
        GODOT=$cache/godot-mesa/godot
        [[ -x $GODOT ]] || unpack_godot "${GODOT%/*}"
    fi
    cp -r "$root/ports/godot" "$work/godot"
    cp -r "$root/tests/ports/godot" "$work/godot/tests"
    listing gdshader 1 >"$work/godot/tests/listing.gdshader"
    godot_script gl_compatibility pictures.gd
    # From here on, each shader has to compile for two eyes as well as for one.
    printf '[xr]\nshaders/enabled=true\n' >"$work/godot/override.cfg"
    for renderer in forward_plus mobile gl_compatibility; do
        say "drawing $scene in Godot's $renderer"
        godot_script $renderer capture.gd
        godot_script $renderer scenes.gd
    done
}

# Godot checks the types itself, as it runs: project.godot makes an untyped name an error.
lint_godot() {
    local tools=$cache/gdtoolkit
    install_packages python3-venv
    if [[ ! -x $tools/bin/gdlint ]]; then
        python3 -m venv "$tools"
        "$tools/bin/pip" install -q 'gdtoolkit==4.*'
    fi
    "$tools/bin/gdlint" ports/godot tests/ports/godot
}
