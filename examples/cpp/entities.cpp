// Prints the entities of a PDF, each with the place of its first word.
#include <iostream>
#include <octavo/octavo.hpp>

int main(int argc, char** argv) {
  using namespace octavo;
  if (argc != 2) return 2;

  const Pipeline pipeline{
      PdfDataToImage{.resolution = 300},
      TesseractOcr{.inputCol = "image", .outputCol = "text", .keepFormatting = true},
      Ner{.inputCol = "text", .outputCol = "ner"},
  };

  int status = 0;
  for (const Row& row : pipeline.transform(argv[1])) {
    if (!row.failure().empty()) {
      std::cerr << row.failure() << '\n';
      status = 1;
    }
    for (const Entity& entity : row.get<NerOutput>("ner").entities) {
      const Box& first = entity.boxes.at(0);
      std::cout << entity.entity_group << ' ' << first.x << ',' << first.y << ' ' << entity.word
                << '\n';
    }
  }
  return status;
}
