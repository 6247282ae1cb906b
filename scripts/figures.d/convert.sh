# shellcheck shell=bash disable=SC2154,SC2016 # scripts/figures sources this; the backticks are Markdown
# A structured-light camera's view of a ball on a floor before a wall: whole steps of disparity, saved
# as millimetres. ImageMagick casts the rays, so the input owes nothing to this program.
rays='xx = (i - 199.5) / 600; yy = (j - 149.5) / 600; aa = xx * xx + yy * yy + 1;
    bb = 0.08 * yy + 1.2; dd = bb * bb - aa * 1.4175;
    room = min(2 / (1 - 0.3 * xx), 0.25 / max(yy, 0.01));
    zz = dd > 0 ? min(room, (bb - sqrt(dd)) / aa) : room; round(348000 / round(348 / zz)) / 65535'
convert -size 400x300 xc: -colorspace Gray -fx "$rays" -depth 16 "$work/depth.png"
for normals in refined wide; do
    unproject convert "$work/depth.png" --scale 0.001 --intrinsics 600,600,199.5,149.5 \
        --normals $normals -o "$work/$normals.png"
done
convert "$work/depth.png" -auto-level -negate -depth 8 "$work/grey.png"
montage -font DejaVu-Sans -pointsize 15 -geometry +4+4 -tile 3x -label 'depth.png, in millimetres' \
    "$work/grey.png" -label %t "$work/refined.png" "$work/wide.png" -quality 90 \
    "$images/convert.jpg"

table_by_tests '| Depth | `refined` | By default |' convert::noise | replace_table docs/convert.md noise
