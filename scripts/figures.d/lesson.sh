# shellcheck shell=bash disable=SC2154 # scripts/figures sources this
# The lesson's pictures, and the precision plot of mathematics.md.

close_up=(--size 450x300 --normals quad --fov 17 --target '0,1,0')
unproject render "${close_up[@]}" -o "$work/normal.png"
unproject render "${close_up[@]}" --show error -o "$work/error.png"
convert "$work/normal.png" "$work/error.png" +append -strip "$images/lesson.png"

unproject accuracy creases --normals extrapolate --sweep depth-format,depth,distance \
    --plot "$images/precision.svg" >/dev/null
