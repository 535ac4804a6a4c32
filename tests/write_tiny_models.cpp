/// Writes the tiny models of support/ into a folder, for the tests of other front ends.
#include "support/tiny_detectors.hpp"
#include "support/tiny_models.hpp"

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  const std::filesystem::path folder = argv[1];
  octavo::test::write_tiny_tagger(folder / "tagger");
  octavo::test::write_tiny_gliner(folder / "gliner-span", false);
  octavo::test::write_tiny_gliner(folder / "gliner-token", true);
  octavo::test::write_tiny_yolo(folder / "yolo");
  octavo::test::write_tiny_layout(folder / "layout");
}
