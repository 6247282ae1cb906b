# shellcheck shell=bash disable=SC2154 # scripts/figures sources this
# The gallery of pitfalls.md, from the product's own list, and two tables of take-home.md.

for name in $(unproject pitfalls | cut -d' ' -f1); do
    unproject render --pitfall "$name" --size 880x440 -o "$work/pitfall.png"
    convert "$work/pitfall.png" -strip -quality 80 -sampling-factor 1x1 "$images/pitfall-$name.jpg"
done

# wrong_and_right NAME prints a pitfall's wrong line and its right one. Two are mistakes of settings.
wrong_and_right() {
    case $1 in
    standard-depth)
        echo '- depthCompareOp = VK_COMPARE_OP_LESS;    // clear to 1; the near plane maps to 0'
        echo '+ depthCompareOp = VK_COMPARE_OP_GREATER; // clear to 0; the near plane maps to 1'
        ;;
    16-bit-depth) printf '%s format = VK_FORMAT_%s;\n' - D16_UNORM + D32_SFLOAT ;;
    *)
        grep -hB1 "// Right, for $1: " shaders/glsl/pitfalls/*.glsl |
            sed -E -e '1s/^ */- /' -e '2s/^[^:]*: /+ /'
        ;;
    esac
}

line='^([^ ]+) +(.*)\. Cause: (.*)\. Fix: (.*)\.$'
unproject pitfalls | sed 's/\*/\\*/g' >"$work/pitfalls"
{
    printf '| Symptom | Pitfall |\n|---|---|\n'
    sed -E "s/$line/| \2 | [\`\1\`](#\1) |/" "$work/pitfalls"
    while read -r entry; do
        sed -E "s/$line/\n## \1\n\n![The mistake beside the right result](images\/pitfall-\1.jpg)\n\n\3. **\4.**\n/" <<<"$entry"
        # shellcheck disable=SC2016 # these are Markdown's backticks
        printf '```diff\n%s\n```\n' "$(wrong_and_right "${entry%% *}")"
    done <"$work/pitfalls"
} | replace_table docs/pitfalls.md gallery

table_by_tests '| Normals from | Mean error |' pitfalls::full_resolution_taps |
    replace_table docs/take-home.md downsampled
table_by_tests '| Size | From 16-bit floats | From the depth buffer |' pitfalls::half_floats |
    replace_table docs/take-home.md half-floats
