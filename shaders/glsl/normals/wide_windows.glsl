// The first pass of wide: a least-squares plane for each of many square windows.
//
// At level k, the image is cut into tiles of 2^k pixels a side, and each tile has a window of 3x3
// tiles around it. So a pixel lies in nine windows of every size, and beside an edge some of them
// lie wholly on its side. A level has a quarter of the windows of the one before, and all of them
// fit side by side in one image.

const int LEVELS = 5;

// A wider window is sampled more sparsely, with this many taps along a tile.
const int MOST_TAPS_PER_TILE = 8;

ivec2 window_count(int level) {
    return image_size() >> level;
}

// A level's first column is its own width, which leaves room for all later levels on its left.
ivec2 window_texel(int level, ivec2 tile) {
    return tile + ivec2(window_count(level).x, 0);
}

// The deviation of stored depth from the true surface, near `depth`.
float noise_at(float depth) {
    return 0.5 * depth_step(depth) + 1e-17;
}

// xy is the plane's slope, z is its depth at the window's centre, and w is the window's weight: the
// inverse of its slope's variance under a noise of 1, or much less if the pixels are not a plane.
vec4 fit_window(int level, ivec2 tile) {
    int side = 1 << level, stride = max(side / MOST_TAPS_PER_TILE, 1);
    ivec2 corner = (tile - 1) * side;
    float centre = 1.5 * float(side) - 0.5;

    // Places count from the centre and depths from one of their own, or the sums would cancel.
    float count = 0.0, origin = 0.0;
    vec3 sums = vec3(0.0), by_x = vec3(0.0), by_y = vec3(0.0);
    for (int y = 0; y < 3 * side; y += stride) {
        for (int x = 0; x < 3 * side; x += stride) {
            float depth = depth_at(corner + ivec2(x, y));
            origin = count == 0.0 ? depth : origin;
            vec3 point = is_sky(depth) ? vec3(0.0) : vec3(vec2(x, y) - centre, depth - origin);
            count += is_sky(depth) ? 0.0 : 1.0;
            sums += point;
            by_x += point.x * point;
            by_y += point.y * point;
        }
    }
    // A few readings may share a plane by chance. A LiDAR's sweeps leave hardly more than these.
    if (count < (level == 1 ? 6.0 : 10.0)) return vec4(0.0);
    vec3 mean = sums / count;
    by_x -= mean.x * sums;
    by_y -= mean.y * sums;
    float determinant = by_x.x * by_y.y - by_x.y * by_x.y, trace = by_x.x + by_y.y;
    // Pixels along one line give no plane.
    if (determinant < 0.001 * trace * trace) return vec4(0.0);
    vec2 slope = vec2(by_y.y * by_x.z - by_x.y * by_y.z, by_x.x * by_y.z - by_x.y * by_x.z) / determinant;
    float rise_at_centre = mean.z - dot(slope, mean.xy);

    // The sums above could give the residual too, but on clean depth f32 would lose all of it.
    float per_noise = 1.0 / noise_at(origin + mean.z), residual = 0.0;
    for (int y = 0; y < 3 * side; y += stride) {
        for (int x = 0; x < 3 * side; x += stride) {
            float depth = depth_at(corner + ivec2(x, y));
            float miss = (depth - origin) - (rise_at_centre + dot(slope, vec2(x, y) - centre));
            miss = is_sky(depth) ? 0.0 : min(abs(miss) * per_noise, 1000.0);
            residual += miss * miss;
        }
    }
    residual /= count - 3.0;

    // Noise alone leaves a residual of about 1. From 2 on, there is an edge or a curve in the window.
    float excess = 0.25 * residual * residual;
    float weight = float(stride * stride) * determinant / trace;
    return vec4(slope, origin + rise_at_centre, weight / ((1.0 + residual) * (1.0 + excess * excess)));
}

// What the first pass writes to this texel.
vec4 window_of_texel(ivec2 texel) {
    int level = 1;
    while (level < LEVELS && texel.x < window_count(level).x) level++;
    ivec2 tile = texel - window_texel(level, ivec2(0));
    return all(lessThan(uvec2(tile), uvec2(window_count(level)))) ? fit_window(level, tile) : vec4(0.0);
}
