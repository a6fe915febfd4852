// A ray tracer, with small value classes and virtual calls.
#include <cmath>
#include <memory>
#include <optional>
#include <vector>

#include "driver.h"

namespace {

struct Vector {
  float x;
  float y;
  float z;

  Vector operator+(Vector other) const { return {x + other.x, y + other.y, z + other.z}; }
  Vector operator-(Vector other) const { return {x - other.x, y - other.y, z - other.z}; }
  Vector operator*(float factor) const { return {x * factor, y * factor, z * factor}; }
  float dot(Vector other) const { return (x * other.x) + (y * other.y) + (z * other.z); }
  Vector unit() const { return *this * (1 / std::sqrt(dot(*this))); }
};

struct Ray {
  Vector origin;
  Vector direction;
};

struct Hit {
  float distance;
  Vector normal;
};

struct Shape {
  virtual ~Shape() = default;
  virtual std::optional<Hit> meet(const Ray& ray) const = 0;
};

struct Sphere : Shape {
  Vector centre;
  float radius;

  Sphere(Vector centre, float radius) : centre(centre), radius(radius) {}

  std::optional<Hit> meet(const Ray& ray) const override {
    const Vector toCentre = centre - ray.origin;
    const float along = toCentre.dot(ray.direction);
    const float inside = (radius * radius) - toCentre.dot(toCentre) + (along * along);
    if (inside < 0 || along < 0.001F) {
      return std::nullopt;
    }
    const float distance = along - std::sqrt(inside);
    return Hit{distance, ((ray.direction * distance) - toCentre).unit()};
  }
};

struct Floor : Shape {
  std::optional<Hit> meet(const Ray& ray) const override {
    if (ray.direction.y > -0.001F) {
      return std::nullopt;
    }
    return Hit{(-1 - ray.origin.y) / ray.direction.y, {0, 1, 0}};
  }
};

float brightness(const std::vector<std::unique_ptr<Shape>>& scene, const Ray& ray, int bounces) {
  std::optional<Hit> nearest;
  for (const auto& shape : scene) {
    const std::optional<Hit> hit = shape->meet(ray);
    if (hit && (!nearest || hit->distance < nearest->distance)) {
      nearest = hit;
    }
  }
  if (!nearest || bounces == 0) {
    return std::fabs(ray.direction.y);
  }
  const Vector reflected = ray.direction - (nearest->normal * (2 * ray.direction.dot(nearest->normal)));
  const Ray next = {ray.origin + (ray.direction * nearest->distance), reflected};
  return (0.3F * std::fabs(nearest->normal.x)) + (0.7F * brightness(scene, next, bounces - 1));
}

}  // namespace

int main(int argc, char** argv) {
  std::vector<std::unique_ptr<Shape>> scene;
  scene.push_back(std::make_unique<Floor>());
  uint32_t random = 31;
  const auto coordinate = [&] { return static_cast<float>(nextRandom(&random) % 100) / 20; };
  for (int count = 0; count < 12; ++count) {
    scene.push_back(std::make_unique<Sphere>(Vector{coordinate() - 2, coordinate() - 1, coordinate() + 4}, 0.6F));
  }
  uint32_t sum = 0;
  for (int pixel = 6400 * repeatCount(argc, argv); pixel > 0; --pixel) {
    const Vector direction = {static_cast<float>((pixel % 80) - 40), static_cast<float>((pixel / 80 % 80) - 40), 70};
    sum = (sum * 31) + static_cast<uint32_t>(255 * brightness(scene, {{0, 0, 0}, direction.unit()}, 4));
  }
  printf("%08x\n", sum);
  return 0;
}
