#include <algorithm>
#include <cmath>

#include "imaging/pictures.hpp"
#include "octavo/describe.hpp"
#include "stages/image_type.hpp"

namespace octavo {
namespace {

constexpr double kMaxResolution = 100'000;

struct DataToImage : ImageType {
  double resolution = 0;

  static auto describe() {
    return Describe<DataToImage>("DataToImage", Group::read,
                                 "Read an image file, upright, with a row for each page of a TIFF.")
        .reads<Bytes>("content")
        .writes<Image>("image")
        .keeps_input(false, false)
        .params_of<ImageType>()
        .param(
            "resolution", &DataToImage::resolution,
            "The dots per inch to record, unless the row has a `resolution`; 0 takes the file's.",
            {.min = 0, .max = kMaxResolution});
  }

  Pages pages(const Call& call) const {
    const ImageFile file(call.input<Bytes>());
    return {file.frame_count(), [this, file](int frame, const Call& visit) -> Outputs {
              const Value& column = visit.row()["resolution"];
              const bool stated = !column.is_null() && column.number() > 0;
              const double given = stated ? column.number() : resolution;
              Image image = checked_image(file, frame, imageType);
              if (given > 0) {
                image.resolution = static_cast<int>(std::lround(std::min(given, kMaxResolution)));
              }
              return {{image}};
            }};
  }
};

const Registration<DataToImage> registration;

}  // namespace
}  // namespace octavo
