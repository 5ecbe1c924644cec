/* kernels/ambient_occlusion.rb in plain C, with vectors passed by value. */
#include <math.h>
#include <stdbool.h>
#include <stdio.h>

enum { SIZE = 200, SPHERE_COUNT = 4 };

typedef struct Vec {
  double x, y, z;
} Vec;

typedef struct Sphere {
  Vec centre;
  double radius;
} Sphere;

typedef struct Scene {
  long seed;
  Sphere spheres[SPHERE_COUNT];
} Scene;

static Vec add(Vec a, Vec b) { return (Vec){a.x + b.x, a.y + b.y, a.z + b.z}; }
static Vec subtract(Vec a, Vec b) { return (Vec){a.x - b.x, a.y - b.y, a.z - b.z}; }
static Vec scale(Vec a, double factor) { return (Vec){a.x * factor, a.y * factor, a.z * factor}; }
static double dot(Vec a, Vec b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static Vec unit(Vec a) { return scale(a, 1.0 / sqrt(dot(a, a))); }

static double sphere_distance(const Sphere *sphere, Vec origin, Vec direction) {
  Vec offset = subtract(origin, sphere->centre);
  double b = dot(offset, direction), discriminant = b * b - dot(offset, offset) + sphere->radius * sphere->radius;
  return discriminant > 0.0 ? -b - sqrt(discriminant) : -1.0;
}

static double next_random(Scene *scene) {
  scene->seed = (scene->seed * 1103515245 + 12345) % 2147483648;
  return scene->seed / 1073741824.0 - 1.0;
}

static double floor_distance(Vec origin, Vec direction) {
  return direction.y < -1e-9 ? (-0.5 - origin.y) / direction.y : 1e9;
}

static bool is_blocked(const Scene *scene, Vec origin, Vec direction) {
  if (floor_distance(origin, direction) < 1e9) return true;
  for (int i = 0; i < SPHERE_COUNT; i++) {
    if (sphere_distance(&scene->spheres[i], origin, direction) > 0.0) return true;
  }
  return false;
}

static double brightness(Scene *scene, Vec origin, Vec direction, long samples) {
  double nearest = floor_distance(origin, direction);
  Vec normal = {0.0, 1.0, 0.0};
  for (int i = 0; i < SPHERE_COUNT; i++) {
    double distance = sphere_distance(&scene->spheres[i], origin, direction);
    if (!(distance > 0.0 && distance < nearest)) continue;
    nearest = distance;
    normal = unit(subtract(add(origin, scale(direction, distance)), scene->spheres[i].centre));
  }
  if (nearest >= 1e9) return 0.0;
  Vec point = add(add(origin, scale(direction, nearest)), scale(normal, 0.0001));
  long clear = 0;
  for (long sample = 0; sample < samples; sample++) {
    double x = next_random(scene), y = next_random(scene), z = next_random(scene);
    clear += !is_blocked(scene, point, unit(add(normal, unit((Vec){x, y, z}))));
  }
  return (double)clear / samples;
}

int main(void) {
  Scene scene = {.seed = 7};
  for (int i = 0; i < SPHERE_COUNT; i++) scene.spheres[i] = (Sphere){{1.1 * i - 1.7, 0.0, 0.3 * i - 3.2}, 0.5};
  double total = 0.0;
  long checksum = 0;
  for (long row = 0; row < SIZE; row++) {
    for (long column = 0; column < SIZE; column++) {
      Vec direction = unit((Vec){2.0 * column / SIZE - 1.0, 1.0 - 2.0 * row / SIZE, -1.2});
      double value = brightness(&scene, (Vec){0.0, 0.3, 0.0}, direction, 32);
      total += value;
      checksum = (checksum * 31 + (long)(value * 255)) % 1000000007;
    }
  }
  printf("mean brightness: %.6f\nchecksum: %ld\n", total / (SIZE * SIZE), checksum);
}
