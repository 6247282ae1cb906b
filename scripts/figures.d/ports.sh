# shellcheck shell=bash disable=SC2154 # scripts/figures sources this
mkdir "$work/ports"
CAPTURES=$work/ports scripts/ports --bevy "$models/real/SciFiHelmet.glb" >"$work/ports.md"
sed '/^$/,$d' "$work/ports.md" | grep -Ev 'off-centre|viewport|scale|split' | replace_table docs/take-home.md ports
sed '1,/^$/d; s/, on shapes//' "$work/ports.md" | replace_table docs/take-home.md ports-strays
montage "$work"/ports/godot-{0,1,2}.png "$work"/ports/threejs-{normals,occlusion,composer}.png \
    -tile 3x -geometry 480x270+3+3 -quality 85 "$images/ports.jpg"
