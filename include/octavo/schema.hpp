/// The records that stages exchange. Names and order are ScaleDP's.
///
/// Each record lists its fields once, in `fields`. JSON, Arrow and typings derive from that list.
/// `exception` is empty on success, and otherwise names the stage and the cause.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "octavo/bytes.hpp"
#include "octavo/picture.hpp"

namespace octavo {

/// A `width` by `height` rectangle at (`x`, `y`), then turned about its centre. Pixels, y down.
struct Box {
  std::string text;
  double score = 0;
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;
  double angle = 0;  ///< Degrees, clockwise on screen.

  bool operator==(const Box&) const = default;

  static void fields(auto&& field) {
    field("text", &Box::text);
    field("score", &Box::score);
    field("x", &Box::x);
    field("y", &Box::y);
    field("width", &Box::width);
    field("height", &Box::height);
    field("angle", &Box::angle);
  }
};

struct Image {
  std::string path;
  int resolution = 0;  ///< Dots per inch; 0 if unknown.
  PicturePtr data;     ///< Null in a failed Image.
  std::string imageType = "file";
  std::string exception;
  int height = 0;
  int width = 0;

  Size size() const { return {width, height}; }
  /// The picture, or Error if there is none, as in a row read back from JSON.
  const Picture& picture() const;
  /// The pixels at this Image's size: the frame of every box found on it.
  Pixmap pixels(Channels channels) const { return picture().pixels(size(), channels); }

  static void fields(auto&& field) {
    field("path", &Image::path);
    field("resolution", &Image::resolution);
    field("data", &Image::data);
    field("imageType", &Image::imageType);
    field("exception", &Image::exception);
    field("height", &Image::height);
    field("width", &Image::width);
  }
};

struct Document {
  std::string path;
  std::string text;
  std::string type;
  std::vector<Box> bboxes;  ///< In the order of `text`.
  std::string exception;

  static void fields(auto&& field) {
    field("path", &Document::path);
    field("text", &Document::text);
    field("type", &Document::type);
    field("bboxes", &Document::bboxes);
    field("exception", &Document::exception);
  }
};

struct DetectorOutput {
  std::string path;
  std::string type;
  std::vector<Box> bboxes;
  std::string exception;

  static void fields(auto&& field) {
    field("path", &DetectorOutput::path);
    field("type", &DetectorOutput::type);
    field("bboxes", &DetectorOutput::bboxes);
    field("exception", &DetectorOutput::exception);
  }
};

struct Entity {
  std::string entity_group;
  double score = 0;
  std::string word;
  int start = 0;  ///< `word` is bytes [start, end) of the text. See `in_units` for other languages.
  int end = 0;
  std::vector<Box> boxes;

  bool operator==(const Entity&) const = default;

  static void fields(auto&& field) {
    field("entity_group", &Entity::entity_group);
    field("score", &Entity::score);
    field("word", &Entity::word);
    field("start", &Entity::start);
    field("end", &Entity::end);
    field("boxes", &Entity::boxes);
  }
};

struct NerOutput {
  std::string path;
  std::vector<Entity> entities;
  std::string exception;
  std::string json;
  /// The text that the offsets count bytes of. Not in the schema: it serves to convert them.
  std::shared_ptr<const std::string> text;

  static void fields(auto&& field) {
    field("path", &NerOutput::path);
    field("entities", &NerOutput::entities);
    field("exception", &NerOutput::exception);
    field("json", &NerOutput::json);
  }
};

struct ScriptOutput {
  std::string path;
  std::string script;  ///< "" if unknown.
  double script_confidence = 0;
  int orientation_degrees = 0;
  double orientation_confidence = 0;
  std::vector<std::string> presets;  ///< The PP-OCR presets that read `script`, best first.
  std::string exception;

  static void fields(auto&& field) {
    field("path", &ScriptOutput::path);
    field("script", &ScriptOutput::script);
    field("script_confidence", &ScriptOutput::script_confidence);
    field("orientation_degrees", &ScriptOutput::orientation_degrees);
    field("orientation_confidence", &ScriptOutput::orientation_confidence);
    field("presets", &ScriptOutput::presets);
    field("exception", &ScriptOutput::exception);
  }
};

/// Where a picture that is embedded in a PDF lies on its page.
struct ImagePlacement {
  std::string id;
  int width = 0;  ///< Stored pixels.
  int height = 0;
  Box box;
  std::vector<double> matrix;  ///< a to f, stored pixel to page pixel: x' = ax + cy + e.
  double effectiveResolution = 0;
  double scaleFactor = 1;

  static void fields(auto&& field) {
    field("id", &ImagePlacement::id);
    field("width", &ImagePlacement::width);
    field("height", &ImagePlacement::height);
    field("box", &ImagePlacement::box);
    field("matrix", &ImagePlacement::matrix);
    field("effectiveResolution", &ImagePlacement::effectiveResolution);
    field("scaleFactor", &ImagePlacement::scaleFactor);
  }
};

struct PdfDocument {
  std::string path;
  Bytes data;
  int width = 0;  ///< Points.
  int height = 0;
  std::string exception;

  static void fields(auto&& field) {
    field("path", &PdfDocument::path);
    field("data", &PdfDocument::data);
    field("width", &PdfDocument::width);
    field("height", &PdfDocument::height);
    field("exception", &PdfDocument::exception);
  }
};

struct TextChunks {
  std::string path;
  std::vector<std::string> chunks;
  std::string exception;
  double processing_time = 0;  ///< Seconds.

  static void fields(auto&& field) {
    field("path", &TextChunks::path);
    field("chunks", &TextChunks::chunks);
    field("exception", &TextChunks::exception);
    field("processing_time", &TextChunks::processing_time);
  }
};

struct EmbeddingsOutput {
  std::string path;
  std::vector<double> data;
  std::string type;
  std::string exception;
  double processing_time = 0;  ///< Seconds.

  static void fields(auto&& field) {
    field("path", &EmbeddingsOutput::path);
    field("data", &EmbeddingsOutput::data);
    field("type", &EmbeddingsOutput::type);
    field("exception", &EmbeddingsOutput::exception);
    field("processing_time", &EmbeddingsOutput::processing_time);
  }
};

struct ExtractorOutput {
  std::string path;
  std::string data;  ///< JSON text.
  std::string type;
  std::string exception;
  double processing_time = 0;  ///< Seconds.

  static void fields(auto&& field) {
    field("path", &ExtractorOutput::path);
    field("data", &ExtractorOutput::data);
    field("type", &ExtractorOutput::type);
    field("exception", &ExtractorOutput::exception);
    field("processing_time", &ExtractorOutput::processing_time);
  }
};

/// The one `exception` that is no failure: it means "nothing to do", and passes down unchanged.
inline constexpr std::string_view kNoEmbeddedImages = "This page has no embedded images to read.";

/// A type with a field list.
template <class T>
concept Record = requires { T::fields([](const char*, auto) {}); };

}  // namespace octavo
