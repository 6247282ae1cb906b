# shellcheck shell=bash disable=SC2154,SC2016 # scripts/figures sources this; jq has variables too
# The crops and tables of estimators.md.

page=docs/estimators.md

measure() { unproject accuracy "${@:2}" --json >"$work/$1.json"; }
measure models "$models"/real/*.glb
measure built-in
ours=("$models"/real/*.glb --normals extrapolate --normals star --normals refined)
measure small "${ours[@]}" --size 640x360
measure large "${ours[@]}" --size 1920x1080
measure standard "${ours[@]}" --depth standard
measure d24 "${ours[@]}" --depth-format d24
measure d16 "${ours[@]}" --normals wide --depth-format d16
mapfile -t estimators < <(jq -r '.summary[].name | select(. != "textbook")' "$work/built-in.json")

# Three places in the courtyard, each with its error below it.
crops=(48x36+1130+218 48x36+925+325 48x36+590+285)
tiles=()
for normals in "${estimators[@]}" truth; do
    for view in normal error; do
        unproject render --normals "$normals" --show $view -o "$work/$normals-$view.png"
    done
    column=(\( -size 144x26 -background white -font DejaVu-Sans -pointsize 17 -gravity center
        "label:$normals" +gravity \))
    for crop in "${crops[@]}"; do
        for view in normal error; do
            column+=(\( "$work/$normals-$view.png" -crop "$crop" +repage -scale 300% \))
        done
    done
    convert "${column[@]}" -bordercolor white -border 1 -append "$work/$normals.png"
    tiles+=("$work/$normals.png")
done
convert "${tiles[@]}" +append -strip "$images/estimators.png"

definitions='
    def names: $ARGS.positional;
    def of($name): [.rows[] | select(.name == $name)];
    def error($name): .summary[] | select(.name == $name).geometric_mean_deg;
    def ratio($name): error($name) / error("extrapolate");'
query() {
    table_by_jq -n "$definitions $1" "${@:2}" --args "${estimators[@]}"
}

query '[inputs.rows[] | select(.name != "textbook")]
    | ["Scene"] + names, (. as $rows | range(0; length; names | length) | $rows[.:. + (names | length)]
    | [.[0].scene | sub(".*/"; "") | sub("[.]glb"; "")] + map(.mean_deg | fixed(2)))' \
    "$work"/{models,built-in}.json | replace_table $page errors

query '["Error, over that of `extrapolate`", "`star`", "on its worst scene", "`refined`", "on its worst scene", "`wide`"],
    (("The seven models", "at 640x360", "at 1920x1080", "with `--depth standard`",
        "with `--depth-format d24`", "with `--depth-format d16`", "The five built-in scenes") as $case | input
    | [$case] + [("star", "refined") as $name | ratio($name),
        ([of($name), of("extrapolate")] | transpose | map(.[0].mean_deg / .[1].mean_deg) | max)
        | fixed(2)] + [(ratio("wide") | fixed(2)) // ""])' \
    "$work"/{models,small,large,standard,d24,d16,built-in}.json | replace_table $page ratios

query 'input | ["Pixels", "Share"] + names, (("interior", "crease", "silhouette", "thin") as $class
    | def count: map(.[$class].pixels) | add;
    [$class, (of("quad") | 100 * count / (map(.pixels) | add) | fixed(1) + "%")]
    + [of(names[]) | (map(.[$class] | .pixels * (.mean_deg // 0)) | add) / count | fixed(2)])' \
    "$work/models.json" | replace_table $page classes
