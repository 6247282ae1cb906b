# shellcheck shell=bash
# The times that files take to load, for performance.md.

cargo bench --locked --bench load | sed -n '/^|/,$p' | replace_table docs/performance.md loading
