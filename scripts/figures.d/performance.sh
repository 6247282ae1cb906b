# shellcheck shell=bash disable=SC2154,SC2016 # scripts/figures sources this; jq has variables too
# The tables of performance.md and the effects' times, from docs/records. scripts/record makes those.

page=docs/performance.md
records=docs/records
row='def row($name; $path): .rows[] | select(.name == $name and .path == $path);'

table_by_jq -n "$row"' input as $gpu | input as $software
    | ["Path", "Name", "µs", "10th to 90th percentile", "Over `copy`", "Over `textbook`", "Plain kernel, µs",
        "lavapipe at 1080p, ms"],
    ($gpu.rows[] | . as {$name, $path, $median_us} | [$path, $name, ($median_us | fixed(1)),
        "\(.p10_us | fixed(1)) to \(.p90_us | fixed(1))", (.times_copy | fixed(2)),
        ($median_us / ($gpu | row("textbook"; $path).median_us) | fixed(2)) // "",
        ({rows: $gpu.plain_rows} | row($name; $path).median_us | fixed(1)) // "",
        ($software | row($name; $path | select(IN("fragment", "compute"))).median_us / 1000 | fixed(0)) // ""])' \
    $records/{4k,lavapipe}.json | replace_table $page alone

table_by_jq -n '["Device", "Driver", "Rounds"], (inputs | [.device, .driver, .rounds])' \
    $records/{4k,lavapipe}.json | replace_table $page devices

table_by_jq -n "$row"' [inputs] as $runs
    | ["µs, and over `copy`", "1080p", "8K", "4K, a real model", "4K, `dense`"],
    (("subpass" as $path | ("copy", "quad") | [., $path]),
        (("fragment", "compute") as $path | ("copy", "extrapolate", "star", "refined", "textbook") | [., $path])
    | . as [$name, $path] | ["\($path) `\($name)`"] + [$runs[] | row($name; $path)
        | (.median_us | fixed(0)) + if $name == "copy" then "" else " (\(.times_copy | fixed(2)))" end])' \
    $records/{1080p,8k,model,dense}.json | replace_table $page scaling

table_by_jq -n '[inputs] as $runs
    | ["Whole frame, ms", "`courtyard`", "`dense`", "`courtyard` on lavapipe, at 1080p", "Images, MiB", "Bytes a pixel"],
    (["Depth, then `quad` in the subpass", "quad", "subpass"],
        ["Depth, then compute `extrapolate`", "extrapolate", "compute"],
        ["Depth, then compute `refined`", "refined", "compute"], ["A G-buffer", "g-buffer", "compute"]
    | . as [$text, $name, $path] | [$runs[].frames[] | select(.name == $name and .path == $path)]
    | [$text, (.[0, 1].median_us / 1000 | fixed(2)), (.[2].median_us / 1000 | fixed(0)),
        (.[0] | (.attachment_bytes / 1048576 | fixed(0)), (.bytes_per_pixel | fixed(1)))])' \
    $records/{4k,dense,lavapipe}.json | replace_table $page frames

renders='[inputs | split("\t") | {options: .[0], times: (.[1] | sub(".*: "; "") | gsub(" us"; ""))}]'

table_by_jq -nR "$renders"' | ["`render`", "µs"],
    (.[] | select(.options | test("validation on")) | ["`\(.options)`", .times])' \
    $records/renders.txt | replace_table $page lesson

table_by_jq -nR "$renders"' | map(select(.options | test("--show")))
    | def own: .times | split(", ") | map(select(test("^(render pass|depth|reconstruct|estimate) ") | not)) | join(", ");
    ["`--show`", "With `quad`, µs", "With `--normals refined`, µs"],
    (range(0; length; 2) as $i | ["`\(.[$i].options | split(" ")[1])`", (.[$i, $i + 1] | own)])' \
    $records/renders.txt | replace_table docs/effects.md effect-times
