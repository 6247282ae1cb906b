# shellcheck shell=bash disable=SC2154,SC2016 # scripts/figures sources this; the backticks are Markdown
# The pictures and tables of ambient occlusion and of smoothing, in effects.md.

page=docs/effects.md
jpeg=(-strip -quality 85 -sampling-factor 1x1)

unproject render --show ao --size 1200x600 --normals refined --smooth 30 --samples 4 \
    --eye 6.1,3.7,8.8 --target -2.1,1.05,-1.5 --fov 55 -o "$work/ao.png"
convert "$work/ao.png" "${jpeg[@]}" "$images/effect-ao.jpg"

occlusion() { unproject render "$1" --show ao --normals "$2" -o "$work/${1##*/}-$2.png"; }
scenes=(courtyard "$models"/real/{BridgeGarden,FlightHelmet,Suzanne}.glb)
{
    printf '| Normals | `courtyard` | BridgeGarden | FlightHelmet | Suzanne |\n|---|---|---|---|---|\n'
    for scene in "${scenes[@]}"; do occlusion "$scene" truth; done
    for normals in $(unproject accuracy creases --size 8x8 --path compute --json | jq -r '.rows[].name | select(. != "textbook")'); do
        printf '| `%s` |' "$normals"
        for scene in "${scenes[@]}"; do
            occlusion "$scene" "$normals"
            # The pixels that are off, over those that are grey: the sky is blue.
            convert \( "$work/${scene##*/}"-{truth,"$normals"}.png -channel R -separate \) \
                \( "$work/${scene##*/}-truth.png" -channel RB -separate \) +channel -compose difference \
                \( -clone 0,1 -composite -threshold 10% \) \( -clone 2,3 -composite -threshold 0 -negate \) \
                -delete 0-3 -format '%[fx:mean] ' info: | awk '{ printf " %.1f%% |", 100 * $1 / $2 }'
        done
        echo
    done
} | replace_table $page occlusion

tiles=()
for normals in quad forward extrapolate refined truth; do
    convert "$work"/courtyard-{"$normals",truth}.png -crop 110x90+385+540 +repage \
        \( -clone 0,1 -compose difference -composite -negate \) -delete 1 -append -scale 200% "$work/$normals.png"
    tiles+=("$work/$normals.png")
done
montage -font DejaVu-Sans -pointsize 17 -geometry +2+2 -tile x1 -label %t "${tiles[@]}" -strip \
    -colorspace Gray -depth 8 "$images/ao-estimators.png"

close_up=(--size 480x300 --normals refined --samples 4 --eye '2.6,1.9,3.6' --target '0,0.9,0' --fov 40)
for view in normal lit; do
    unproject render "${close_up[@]}" --show $view -o "$work/$view-1.png"
    unproject render "${close_up[@]}" --show $view --smooth 40 -o "$work/$view-2.png"
done
montage "$work"/{normal,lit}-[12].png -geometry +0+0 -tile 2x "${jpeg[@]}" "$images/smooth.jpg"

table_by_tests '| Surface | Faceted | With `--smooth 40` | Ratio |' smooth::a_sphere smooth::public_models |
    replace_table $page smoothing
