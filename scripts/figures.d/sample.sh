# shellcheck shell=bash disable=SC2154 # scripts/figures sources this
# The pictures of the sample's README, which lie in its own folder.

install_packages xvfb xauth xdotool

# photograph RECIPE WIDTH HEIGHT leaves the three views in $work/RECIPE-0.png and so on. Each is taken
# once the title shows that 30 more frames are drawn.
photograph() {
    xvfb-run -a -s '-screen 0 1280x960x24' bash -es "$work" "$@" <<'SCRIPT'
scripts/sample ${2#base} --time 28 &
window=$(xdotool search --sync --name 'render pass')
xdotool windowsize --sync "$window" "$3" "$4" windowfocus --sync "$window"
for view in 0 1 2; do
    for _ in 1 2; do
        title=$(xdotool getwindowname "$window")
        while [[ $(xdotool getwindowname "$window") == "$title" ]]; do sleep 0.1; done
    done
    import -window "$window" "$1/$2-$view.png"
    xdotool key space
done
xdotool key Escape
wait $!
SCRIPT
}

# magnified RECIPE VIEW puts the base on the left, and the recipe on the right.
magnified() {
    convert "$work"/{base,"$1"}-"$2".png -crop 148x92+158+72 +repage -scale 400% \
        -bordercolor white -border 4x0 +append -shave 4x0 -strip "sample/images/$1.png"
}

photograph base 400 300
convert "$work"/base-?.png +append -strip sample/images/views.png
photograph decal 800 600
convert "$work/decal-0.png" -crop 800x470+0+110 +repage -strip sample/images/decal.png
photograph sampled 400 300
magnified sampled 0
photograph multisample 400 300
magnified multisample 2
UNPROJECT_VULKAN=newer photograph local-read 400 300
convert "$work"/local-read-?.png +append -strip sample/images/local-read.png
