# shellcheck shell=bash disable=SC2154,SC2016 # scripts/figures sources this; jq has variables too
# The errors and times of the files that we ship, from docs/records: the README's table, and a table and a plot more.

install_packages gnuplot-nox
record=docs/records/headline.json

table_by_jq -n 'input.rows as $rows | ["Normals", "Mean error", "Pasted", "`normals.comp`"],
    ((["Derivatives across the 2x2 quad, as in the sample", "quad"],
        ["The best that Filament and three.js ship, in their form", "textbook"],
        ["`extrapolate`: the same taps, as slopes", "extrapolate"],
        ["`star`", "star"], ["`refined`", "refined"]) as [$text, $name]
    | $rows | map(select(.name == $name))
    | [$text, (map(.geometric_mean_deg | fixed(2) + "°") | unique | join(" and ")),
        (.[0, 1].median_us.courtyard | if . then fixed(0) + " µs" else "" end)])' \
    $record | replace_table README.md headline

table_by_jq -n 'input.rows | ["µs, and over `textbook`", "`courtyard`", "A real model", "`dense`"],
    ((.[] | select(.name == "textbook").median_us) as $textbook | .[] | .median_us as $us
    | ["`\(.name)`" + if .file == "instrument" then "" else " of `\(.file)`" end]
    + [("courtyard", "model", "dense") | "\($us[.] | fixed(0)) (\($us[.] / $textbook[.] | fixed(2)))"])' \
    $record | replace_table docs/performance.md shipped

points() {
    jq -r --arg file "$1" '.rows[] | select(.file == $file and .name != "copy")
        | [.median_us.courtyard, .geometric_mean_deg, .name] | @tsv' $record >"$work/$1.tsv"
    echo "\"$work/$1.tsv\" with points pointtype $2 linecolor \"$3\" title \"$4\"," \
        "\"\" using 1:2:3 with labels $5 notitle"
}
gnuplot <<EOF
set terminal svg size 720,420 font "sans-serif,15" background "white"
set output "$images/error-and-time.svg"
set xlabel "compute pass at 3840x2160, microseconds"
set ylabel "mean error, degrees"
set xrange [0:240]
set yrange [0:4.5]
set grid
plot $(points instrument 9 '#666666' baselines 'right offset -1, 0'), \
    $(points unproject.glsl 7 '#0072b2' 'unproject.glsl, pasted' 'left offset 1, 0'), \
    $(points normals.comp 5 '#d55e00' normals.comp 'right offset -1, 0')
EOF
