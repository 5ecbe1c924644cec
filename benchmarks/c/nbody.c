/* kernels/nbody.rb in plain C. */
#include <math.h>
#include <stdio.h>

enum { COUNT = 5 };

typedef struct Body {
  double x, y, z, vx, vy, vz, mass;
} Body;

static void attract(Body *a, Body *b, double dt) {
  double dx = a->x - b->x, dy = a->y - b->y, dz = a->z - b->z;
  double squared = dx * dx + dy * dy + dz * dz, strength = dt / (squared * sqrt(squared));
  double pull = b->mass * strength;
  a->vx -= dx * pull, a->vy -= dy * pull, a->vz -= dz * pull;
  pull = a->mass * strength;
  b->vx += dx * pull, b->vy += dy * pull, b->vz += dz * pull;
}

static void advance(Body *bodies, double dt) {
  for (Body *a = bodies; a < bodies + COUNT; a++) {
    for (Body *b = a + 1; b < bodies + COUNT; b++) attract(a, b, dt);
  }
  for (Body *a = bodies; a < bodies + COUNT; a++) a->x += a->vx * dt, a->y += a->vy * dt, a->z += a->vz * dt;
}

static double energy(const Body *bodies) {
  double total = 0;
  for (const Body *a = bodies; a < bodies + COUNT; a++) {
    total += 0.5 * a->mass * (a->vx * a->vx + a->vy * a->vy + a->vz * a->vz);
    for (const Body *b = bodies; b < a; b++)
      total -= a->mass * b->mass / sqrt(pow(a->x - b->x, 2) + pow(a->y - b->y, 2) + pow(a->z - b->z, 2));
  }
  return total;
}

int main(void) {
  Body bodies[COUNT] = {{.mass = 40.0}};
  long seed = 2024;
  double radius = 3.0;
  for (int i = 0; i < COUNT - 1; i++, radius *= 2.1) {
    seed = (seed * 1103515245 + 12345) % 2147483648;
    double jitter = seed / 2147483648.0, side = i % 2 ? -1.0 : 1.0, speed = sqrt(bodies[0].mass / radius);
    bodies[i + 1] = (Body){side * radius, 0, 0.2 * jitter, 0, side * speed, 0.05 * jitter, 0.002 + 0.01 * jitter};
  }
  printf("energy before: %.9f\n", energy(bodies));
  for (int step = 0; step < 350000; step++) advance(bodies, 0.005);
  printf("energy after: %.9f\n", energy(bodies));
  for (const Body *a = bodies; a < bodies + COUNT; a++) printf("%.4f %.4f %.4f\n", a->x, a->y, a->z);
}
