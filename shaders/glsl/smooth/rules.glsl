// What smoothing decides, apart from how it reads its pixels. Normals are stored as n * 0.5 + 0.5.
//
// Each normal becomes the mean of a window of its row, and then of its column. The window is centred
// on the pixel, because a lopsided one would turn the normals of a curved surface. So it ends on both
// sides where the nearer break is: a sharp crease, a step in depth, a silhouette or the border.

// A break is looked for this many pixels away. A window stops one short of it, because the pixel
// beside a break is the one that an estimator is most likely to get wrong.
const int SMOOTH_REACH = 24;

// An estimator may blur a crease over this many pixels. So a bend that near to a window's end is
// taken for the break's own, and is no reason to blend.
const int SMOOTH_BLUR = 2;

// A window whose normals deviate from their mean by more radians than this spans several facets, and
// would blur the shape itself. Fitted against models' own vertex normals.
const float SMOOTH_SPREAD = 0.11;

// `crease_sine` is the sine of half the crease angle: the distance between two stored normals that
// are that angle apart.
bool is_crease(vec3 a, vec3 b, float crease_sine) {
    return dot(a - b, a - b) >= crease_sine * crease_sine;
}

// `rises` are the differences of four stored depths in a line, and `pixel_width` and `rounding` are in
// stored depth too. Where two planes meet in the middle, with no step, the middle rise lies between theirs.
bool is_step(vec3 rises, float pixel_width, float rounding) {
    float excess = max(rises.y - max(rises.x, rises.z), min(rises.x, rises.z) - rises.y);
    return excess > 0.5 * pixel_width + 4.0 * rounding;
}

// Whether those four may lie on more than one plane. A window with no bend has nothing to blend, and
// would only spread an estimator's mistakes over a flat face, so its pixel is left as it is.
bool may_bend(vec3 rises, float pixel_width, float rounding) {
    return abs(rises.z - rises.x) > 0.01 * pixel_width - rounding;
}

// The radius that the spread allows, given the sum of the normals of the widest window that the breaks do.
// The mean of unit vectors falls short of unit length by their variance. The radius is not rounded,
// so that the result does not jump where it would pass from one whole number to the next.
float narrowed(int radius, vec3 sum) {
    float count = 2.0 * float(radius) + 1.0;
    return float(radius) * SMOOTH_SPREAD * count * inversesqrt(max(count * count - dot(sum, sum), 1e-12));
}
