// How a tuned kernel's results reach the image. It follows window.glsl.

#include "../output.glsl"

Texel texel_of(ivec2 pixel, vec3 normal) {
    Texel texel = encode_normal(normal);
    return is_sky(depth_at(pixel)) ? SKY_TEXEL : texel;
}

#ifdef FLOATS
// Two of these texels fill a sector of memory, so a thread can store its own.
void keep(ivec2 pixel, Texel texel) {
    if (is_in_image(pixel)) store_texel(image_pixel(pixel), texel);
}

void store_what_was_kept() {}
#else
// A block of pixels a thread is best for sharing work, but not for storing: unless neighbouring
// threads write neighbouring pixels, a store fills only part of each sector of memory that it
// touches. So the results change hands on the way out. The work group's threads then cover a solid
// patch, and step it from left to right across the tile.
const int PATCH_WIDTH = THREADS / TILE.y;

// The padding puts a patch's rows in different banks.
shared Texel results[TILE.y][TILE.x + PATCH_WIDTH];

void keep(ivec2 pixel, Texel texel) {
    results[corner_in_tile.y + pixel.y][corner_in_tile.x + pixel.x] = texel;
}

void store_what_was_kept() {
    barrier();
    uint thread = gl_LocalInvocationIndex;
    ivec2 first = ivec2(thread % uint(PATCH_WIDTH), thread / uint(PATCH_WIDTH));
    ivec2 first_in_image = ivec2(gl_WorkGroupID.xy) * TILE + first;
    ivec2 room = size_in_pixels - first_in_image;
    if (room.y <= 0) return;
    if (room.x > TILE.x - PATCH_WIDTH) {
        [[unroll]] for (int x = 0; x < TILE.x; x += PATCH_WIDTH) {
            store_texel(first_in_image + ivec2(x, 0), results[first.y][first.x + x]);
        }
    } else {
        // The image ends inside this tile.
        [[dont_unroll]] for (int x = 0; x < room.x; x += PATCH_WIDTH) {
            store_texel(first_in_image + ivec2(x, 0), results[first.y][first.x + x]);
        }
    }
}
#endif
