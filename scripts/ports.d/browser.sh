# shellcheck shell=bash disable=SC2154 # scripts/ports sources this
# The three.js package, and the bare GLSL and WGSL, in Chromium.

browser_tests=$root/tests/ports/browser

provide_browser() {
    for BROWSER in "${BROWSER:-}" chromium chromium-browser google-chrome; do
        BROWSER=$(command -v "$BROWSER") && [[ $("$BROWSER" --version 2>/dev/null) == *Chrom* ]] && return
    done
    install_packages chromium
    BROWSER=$(command -v chromium) || { say "install Chromium, or set BROWSER" && return 1; }
}

provide_node_modules() {
    has npm || install_packages nodejs npm
    [[ $browser_tests/node_modules/.package-lock.json -nt $browser_tests/package-lock.json ]] ||
        npm ci --prefix "$browser_tests" --no-audit --no-fund --loglevel error >&2
}

# An empty project that follows take-home.md, with the package as `npm pack` makes it.
make_project() (
    mkdir "$1" && cd "$1" || exit
    echo '{ "type": "module" }' >package.json
    npm install --no-audit --no-fund --loglevel error "./$(npm pack --silent "$root/ports/threejs")" \
        "$browser_tests"/node_modules/{three,@types/three} >&2
    cp "$root"/ports/threejs/DepthNormals{,Node}.js .
    listing html 1 >index.html
    listing js 1 >main.js
    listing js 2 >composer.js
    sed -e 's/main\.js/composer.js/' -e 's|"three":|"unproject-three": "./node_modules/unproject-three/index.js", &|' \
        index.html >composer.html
    listing html 2 >webgpu.html
    echo "export { depthNormals } from 'unproject-three/webgpu';" >webgpu.js
    "$browser_tests/node_modules/.bin/tsc" --noEmit --strict --checkJs --skipLibCheck --module nodenext composer.js webgpu.js >&2
)

run_browser() {
    provide_browser
    provide_node_modules
    say "drawing $scene in the browser"
    make_project "$work/project"
    node "$browser_tests/run.js" "$BROWSER" "$captures" "$work/project"
}

lint_browser() {
    provide_node_modules
    local PATH=$browser_tests/node_modules/.bin:$PATH
    eslint -c "$browser_tests/eslint.config.js" ports/threejs/*.js "$browser_tests"
    tsc -p "$browser_tests"
    tsc -p "$browser_tests/tsconfig.types.json" --outDir "$work/types"
    diff -r "$work/types" ports/threejs/types || { say "in $browser_tests, run: npx tsc -p tsconfig.types.json" && return 1; }
}
