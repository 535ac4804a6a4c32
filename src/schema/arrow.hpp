/// Values to and from the Arrow C data interface. A record's type follows from its field list.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "octavo/row.hpp"

namespace octavo {

// The interface is an ABI: https://arrow.apache.org/docs/format/CDataInterface.html.

struct ArrowSchema {
  const char* format;
  const char* name;
  const char* metadata;
  std::int64_t flags;
  std::int64_t n_children;
  ArrowSchema** children;
  ArrowSchema* dictionary;
  void (*release)(ArrowSchema*);
  void* private_data;
};

struct ArrowArray {
  std::int64_t length;
  std::int64_t null_count;
  std::int64_t offset;
  std::int64_t n_buffers;
  std::int64_t n_children;
  const void** buffers;
  ArrowArray** children;
  ArrowArray* dictionary;
  void (*release)(ArrowArray*);
  void* private_data;
};

struct ArrowArrayStream {
  int (*get_schema)(ArrowArrayStream*, ArrowSchema*);
  int (*get_next)(ArrowArrayStream*, ArrowArray*);
  const char* (*get_last_error)(ArrowArrayStream*);
  void (*release)(ArrowArrayStream*);
  void* private_data;
};

/// What a column of this type holds: a schema, if it is a struct with just that schema's fields.
/// Throws ConfigError for a type, such as a date, that no Value can hold.
Kind arrow_kind(const ArrowSchema& type);

/// A copy of one element. A struct is a plain record, whose fields of other types are null.
Value arrow_value(const ArrowSchema& type, const ArrowArray& array, std::int64_t index);

struct ArrowColumn {
  std::string name;
  Kind kind = Kind::null;  ///< A list, a plain record or an unknown kind is written as JSON text.
  bool narrow = false;     ///< Its integers have 32 bits, like those in the records.
  /// The type of a record's field that holds any Value: "string", "integer", "number" or "boolean",
  /// a list of its items' shape, or a record of its fields' shapes. Anything else is JSON text.
  Value shape;
};

/// Collects rows into record batches. Entity offsets come out in code points.
class ArrowBuilder {
 public:
  explicit ArrowBuilder(std::vector<ArrowColumn> columns);

  const std::vector<ArrowColumn>& columns() const { return columns_; }
  /// Adds a row: for each column, null or a value of its kind. After an Error, the batch is lost.
  void append(std::span<const Value> cells);
  /// About how much memory the batch takes.
  std::size_t bytes() const;
  /// Hands over the batch as a struct array, which the caller releases, and starts another.
  void finish(ArrowSchema& schema, ArrowArray& array);

  struct Node;

 private:
  void start();

  std::vector<ArrowColumn> columns_;
  std::shared_ptr<Node> batch_;
};

}  // namespace octavo
