# shellcheck shell=bash disable=SC2154,SC2016 # scripts/figures sources this; the backticks are Markdown
# Outlines from three taps and from ours: the README's picture, and the counts of effects.md.

draw_lines() {
    unproject render "$1" --show outline --line-width 1 --normals "$2" -o "$work/$2.png"
    convert "$work/$2.png" -threshold 10% "$work/$2-lines.png"
}

# only_in A B [OPTION...] counts the pixels that have a line under the first normals, and none under the second.
only_in() {
    convert \( "$work/$1-lines.png" -negate \) "$work/$2-lines.png" "${@:3}" -compose multiply -composite \
        -format '%[fx:round(mean*w*h)]' info:
}

{
    printf '| Stray, and missing | Three taps: `forward` | `extrapolate` | `star` | `refined` |\n|---|---|---|---|---|\n'
    for scene in "$models"/real/{BridgeGarden,FlightHelmet}.glb courtyard; do
        draw_lines "$scene" truth
        printf '| %s |' "$(basename "$scene" .glb)"
        for normals in forward extrapolate star refined; do
            draw_lines "$scene" $normals
            printf ' %s and %s |' "$(only_in $normals truth)" "$(only_in truth $normals)"
        done
        echo
    done
} | replace_table docs/effects.md outline

crop=(-crop 480x420+270+290 +repage)
tiles=()
for normals in forward star; do
    counts="$(only_in $normals truth "${crop[@]}") stray pixels, $(only_in truth $normals "${crop[@]}") missing"
    convert "$work/$normals.png" "${crop[@]}" "$work/$normals.png"
    tiles+=(-label "${normals/forward/three taps}: $counts" "$work/$normals.png")
done
montage -font DejaVu-Sans -pointsize 17 -geometry +3+3 -tile x1 "${tiles[@]}" -strip -depth 8 \
    "$images/outline.png"
