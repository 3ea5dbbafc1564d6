#include "cli/cli.h"
#include "cli/commit.h"

int main(int argc, char** argv) {
  return malibench::Main({argv + 1, argv + argc}, MALIBENCH_COMMIT);
}
