// A made-up memory system with known caches, for judging how a portrait is read. It says nothing of
// a Mali's.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <random>
#include <vector>

namespace simulation {

struct Cache {
  double bytes = 0;
  double latency_ns = 0;
  // How fast its hits fall away once it is full: 2 is like random replacement, and 8 like LRU.
  double steepness = 0;
};

struct Caches {
  std::vector<Cache> levels;
  double memory_ns = 0;
  double tlb_bytes = 0;  // Beyond this reach, more and more loads take longer,
  double tlb_cost = 0;   // by up to this share.

  // One to three levels, each 6 to 24 times as large as the last, and 2.5 to 6 times as slow.
  static Caches Random(uint32_t seed) {
    std::mt19937 random(seed);
    const auto between = [&](double least, double most) {
      return least * std::pow(most / least, static_cast<double>(random()) / 0x1p32);
    };
    Caches caches{.memory_ns = between(2, 60), .tlb_bytes = between(256e3, 64e6)};
    caches.tlb_cost = between(0.05, 0.4);
    double bytes = between(12e3, 200e3);
    for (auto left = 1 + random() % 3; left > 0 && bytes < 32e6; --left) {
      caches.levels.push_back({bytes, caches.memory_ns, between(2, 8)});
      bytes *= between(6, 24);
      caches.memory_ns *= between(2.5, 6);
    }
    return caches;
  }

  // For one load of a random cycle through this many bytes, at the top clock.
  double Latency(double footprint) const {
    double latency = 0;
    double missed = 1;
    for (const Cache& level : levels) {
      const double hits =
          missed * std::min(1.0, std::pow(level.bytes / footprint, level.steepness));
      latency += hits * level.latency_ns;
      missed -= hits;
    }
    return (latency + missed * memory_ns) *
           (1 + tlb_cost * std::max(0.0, 1 - tlb_bytes / footprint));
  }
};

}  // namespace simulation
