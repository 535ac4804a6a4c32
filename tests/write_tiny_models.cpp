/// Writes the models of support/tiny_models.hpp into a folder, for the tests of other front ends.
#include "support/tiny_models.hpp"

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  const std::filesystem::path folder = argv[1];
  octavo::test::write_tiny_tagger(folder / "tagger");
  octavo::test::write_tiny_gliner(folder / "gliner-span", false);
  octavo::test::write_tiny_gliner(folder / "gliner-token", true);
}
