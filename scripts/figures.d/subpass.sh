# shellcheck shell=bash disable=SC2154,SC2016 # scripts/figures sources this; jq has variables too
# The three estimators of the subpass side by side, with their errors and times, for subpass.md.

columns=()
for normals in quad subgroup multisample; do
    column=(\( -size 336x26 -background white -font DejaVu-Sans -pointsize 17 -gravity center
        "label:$normals" +gravity \))
    for view in normal error; do
        unproject render --normals $normals --show $view -o "$work/$view.png"
        column+=(\( "$work/$view.png" -crop 112x64+560+270 +repage -scale 300% \))
    done
    convert "${column[@]}" -bordercolor white -border 1 -append "$work/$normals.png"
    columns+=("$work/$normals.png")
done
convert "${columns[@]}" +append -strip "$images/subpass.png"

unproject accuracy "$models"/real/*.glb --normals quad --normals subgroup --normals multisample \
    --normals extrapolate --json >"$work/subpass-errors.json"
short_name='def short_name: .device | if test("llvmpipe") then "lavapipe" else split(" ")[1] end;'

table_by_jq -n "$short_name"' [inputs] as $runs
    | def errors($name): [.rows[] | select(.name == $name).mean_deg];
    def geometric_mean: map(log) | add / length | exp;
    ["Mean error"] + [$runs[] | short_name, "over `quad`", "on its worst model"],
    (("quad", "subgroup", "multisample", "extrapolate") as $name | ["`\($name)`"] + [$runs[]
        | (errors($name) | geometric_mean | fixed(2) + "°"),
        ([errors($name), errors("quad")] | transpose | map(.[0] / .[1]) | geometric_mean, max | fixed(2))])' \
    {docs/records,"$work"}/subpass-errors.json | replace_table docs/subpass.md subpass-errors

table_by_jq -n "$short_name"' input as $run
    | def us($name; $path): .[] | select(.name == $name and .path == $path).median_us;
    ["\($run | short_name) at 3840x2160", "Reconstruction, µs", "over fragment `star`", "Whole frame, µs"],
    (([("quad", "subgroup", "multisample") | [., "subpass"]][], ["star", "fragment"]) as [$name, $path]
    | ["\($path) `\($name)`", ($run.rows | (us($name; $path) | fixed(0)),
        (us($name; $path) / us("star"; "fragment") | fixed(2))),
        (($run.frames | us($name; $path) | fixed(0)) // "")])' \
    docs/records/4k.json | replace_table docs/subpass.md subpass-times
