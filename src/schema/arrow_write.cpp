#include <algorithm>
#include <cmath>
#include <limits>
#include <string_view>
#include <type_traits>
#include <utility>

#include "base/fail.hpp"
#include "base/utf8.hpp"
#include "octavo/json.hpp"
#include "schema/arrow.hpp"

namespace octavo {

/// An array under construction, with its type.
struct ArrowBuilder::Node {
  std::string name;
  std::string_view format;  ///< Always a literal.
  bool nullable = false;
  bool json = false;  ///< It holds Values, as JSON text.
  std::int64_t length = 0;
  std::int64_t nulls = 0;
  std::string validity;
  std::vector<std::int32_t> offsets{0};
  std::string data;
  std::vector<Node> children;
};

namespace {

using Node = ArrowBuilder::Node;

constexpr std::int64_t kNullableFlag = 2;

template <class T>
concept Binary = std::is_same_v<T, Bytes> || std::is_same_v<T, PicturePtr>;

Node shaped_node(std::string name, const Value& shape) {
  Node node{.name = std::move(name), .format = "u", .nullable = true};
  if (const auto* fields = shape.get_if<Row>()) {
    node.format = "+s";
    for (const auto& [field, part] : *fields) node.children.push_back(shaped_node(field, part));
  } else if (shape.kind() == Kind::list) {
    node.format = "+l";
    node.children.push_back(shaped_node("element", shape["0"]));
  } else {
    const std::string type = shape.kind() == Kind::string ? shape.get<std::string>() : "";
    if (type == "integer") node.format = "l";
    if (type == "number") node.format = "g";
    if (type == "boolean") node.format = "b";
    node.json = node.format == "u" && type != "string";
  }
  return node;
}

/// As in ScaleDP's schemas, only a list's elements and EmbeddingsOutput's fields are nullable.
template <class T>
Node node_for(std::string name, bool nullable, const Value& shape = {}) {
  Node node{.name = std::move(name), .nullable = nullable};
  if constexpr (Record<T>) {
    node.format = "+s";
    T::fields([&]<class F>(const char* field, F T::*) {
      node.children.push_back(node_for<F>(field, std::is_same_v<T, EmbeddingsOutput>, shape));
    });
  } else if constexpr (std::is_same_v<T, Value>) {
    return shaped_node(std::move(node.name), shape);
  } else if constexpr (std::is_same_v<T, std::string>) {
    node.format = "u";
  } else if constexpr (Binary<T>) {
    node.format = "z";
  } else if constexpr (std::is_same_v<T, bool>) {
    node.format = "b";
  } else if constexpr (std::is_arithmetic_v<T>) {
    node.format = std::is_floating_point_v<T> ? "g" : sizeof(T) == 4 ? "i" : "l";
  } else {
    node.format = "+l";
    node.children.push_back(node_for<typename T::value_type>("element", true));
  }
  return node;
}

void set_bit(std::string& bits, std::int64_t index, bool on) {
  if (index % 8 == 0) bits += '\0';
  if (on) bits.back() = static_cast<char>(bits.back() | 1 << (index % 8));
}

void end_element(Node& node, std::size_t offset) {
  if (offset > std::numeric_limits<std::int32_t>::max()) {
    fail("`{}` is over Arrow's limit of 2 GiB.", node.name);
  }
  node.offsets.push_back(static_cast<std::int32_t>(offset));
}

/// Comes before each element of a nullable node. A null still takes up an element.
void mark(Node& node, bool valid) {
  set_bit(node.validity, node.length, valid);
  node.nulls += valid ? 0 : 1;
}

void add_shaped(Node& node, const Value& value);

template <class T>
void add(Node& node, const T& value) {
  if constexpr (Record<T>) {
    auto child = node.children.begin();
    T::fields([&](const char*, auto member) { add(*child++, value.*member); });
  } else if constexpr (std::is_same_v<T, std::string>) {
    // Arrow's text must be UTF-8, which a file's name need not be.
    for (std::size_t at = 0; at < value.size();) append_utf8(node.data, next_code_point(value, at));
    end_element(node, node.data.size());
  } else if constexpr (std::is_same_v<T, Value>) {
    return add_shaped(node, value);
  } else if constexpr (std::is_same_v<T, PicturePtr>) {
    return add(node, value ? value->encoded() : Bytes());
  } else if constexpr (std::is_same_v<T, Bytes>) {
    const Bytes loaded = value.load();
    node.data += loaded.view();
    end_element(node, node.data.size());
  } else if constexpr (std::is_same_v<T, bool>) {
    set_bit(node.data, node.length, value);
  } else if constexpr (std::is_arithmetic_v<T>) {
    node.data.append(reinterpret_cast<const char*>(&value), sizeof value);
  } else {
    for (const auto& item : value) add(node.children[0], item);
    end_element(node, node.children[0].length);
  }
  ++node.length;
}

template <class T>
void add_or_null(Node& node, const Value& value) {
  const T* content = value.get_if<T>();
  mark(node, content != nullptr);
  add(node, content != nullptr ? *content : T{});
}

/// What does not fit the node is null.
void add_shaped(Node& node, const Value& value) {
  const bool is_number = value.kind() == Kind::integer || value.kind() == Kind::number;
  const double number = is_number ? value.number() : 0;
  if (node.format == "+s") {
    const Row* fields = value.get_if<Row>();
    for (Node& child : node.children)
      add_shaped(child, fields != nullptr ? (*fields)[child.name] : Value());
    mark(node, fields != nullptr);
    ++node.length;
  } else if (node.format == "+l") {
    add_or_null<List>(node, value);
  } else if (node.format == "b") {
    add_or_null<bool>(node, value);
  } else if (node.format == "g") {
    add_or_null<double>(node, is_number ? Value(number) : Value());
  } else if (node.format == "l") {
    // JSON may write a whole number as 2.0.
    const bool converts = value.kind() == Kind::number && std::abs(number) < 9e18;
    add_or_null<std::int64_t>(node, converts ? Value(static_cast<std::int64_t>(number)) : value);
  } else {
    add_or_null<std::string>(node, node.json && !value.is_null() ? Value(to_json(value)) : value);
  }
}

/// Calls `f` with the type that `column` is written as, and a function from a cell to that type.
void visit_column(const ArrowColumn& column, auto&& f) {
  if (column.narrow) {
    return f(std::type_identity<int>{},
             [](const Value& cell) { return static_cast<int>(cell.number()); });
  }
  visit_kind(column.kind, [&]<class T>(std::type_identity<T> type) {
    if constexpr (std::is_null_pointer_v<T> || std::is_same_v<T, List> || std::is_same_v<T, Row>) {
      f(std::type_identity<std::string>{}, [](const Value& cell) { return to_json(cell); });
    } else if constexpr (std::is_same_v<T, NerOutput>) {
      f(type, [](const Value& cell) { return in_units(cell.get<T>(), OffsetUnit::code_point); });
    } else {
      f(type, [](const Value& cell) -> const T& { return cell.get<T>(); });
    }
  });
}

std::size_t size_of(const Node& node) {
  std::size_t bytes = node.data.size() + node.offsets.size() * sizeof(std::int32_t);
  for (const Node& child : node.children) bytes += size_of(child);
  return bytes;
}

/// What an exported ArrowSchema or ArrowArray points to. A consumer may move a child out and
/// release the parent, so each keeps its Node alive by itself.
template <class Exported>
struct Backing {
  std::shared_ptr<const Node> node;
  std::vector<Exported> children;
  std::vector<Exported*> child_pointers;
  std::vector<const void*> buffers;

  static void release(Exported* exported) {
    const std::unique_ptr<Backing> backing(static_cast<Backing*>(exported->private_data));
    for (Exported& child : backing->children) {
      if (child.release != nullptr) child.release(&child);
    }
    exported->release = nullptr;
  }
};

void fill(ArrowSchema& schema, const Node& node, std::vector<const void*>& /*buffers*/) {
  schema.format = node.format.data();  // NOLINT(bugprone-suspicious-stringview-data-usage)
  schema.name = node.name.c_str();
  schema.flags = node.nullable ? kNullableFlag : 0;
}

void fill(ArrowArray& array, const Node& node, std::vector<const void*>& buffers) {
  const bool varies = node.format == "u" || node.format == "z" || node.format == "+l";
  buffers.push_back(node.nulls > 0 ? node.validity.data() : nullptr);
  if (varies) buffers.push_back(node.offsets.data());
  if (!node.format.starts_with('+')) buffers.push_back(node.data.data());
  array.length = node.length;
  array.null_count = node.nulls;
  array.n_buffers = std::ssize(buffers);
  array.buffers = buffers.data();
}

template <class Exported>
Exported exported(const std::shared_ptr<const Node>& node) {
  auto backing = std::make_unique<Backing<Exported>>(node);
  for (const Node& child : node->children) {
    backing->children.push_back(exported<Exported>({node, &child}));
  }
  for (Exported& child : backing->children) backing->child_pointers.push_back(&child);
  Exported result{};
  fill(result, *node, backing->buffers);
  result.n_children = std::ssize(backing->children);
  result.children = backing->child_pointers.data();
  result.release = &Backing<Exported>::release;
  result.private_data = backing.release();
  return result;
}

}  // namespace

ArrowBuilder::ArrowBuilder(std::vector<ArrowColumn> columns) : columns_(std::move(columns)) {
  start();
}

void ArrowBuilder::start() {
  batch_ = std::make_shared<Node>(Node{.format = "+s"});
  for (const ArrowColumn& column : columns_) {
    visit_column(column, [&]<class T>(std::type_identity<T>, auto) {
      batch_->children.push_back(node_for<T>(column.name, true, column.shape));
    });
  }
}

void ArrowBuilder::append(std::span<const Value> cells) {
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    visit_column(columns_[i], [&]<class T>(std::type_identity<T>, auto content) {
      Node& node = batch_->children[i];
      mark(node, !cells[i].is_null());
      cells[i].is_null() ? add(node, T{}) : add<T>(node, content(cells[i]));
    });
  }
  ++batch_->length;
}

std::size_t ArrowBuilder::bytes() const { return size_of(*batch_); }

void ArrowBuilder::finish(ArrowSchema& schema, ArrowArray& array) {
  array = exported<ArrowArray>(batch_);
  start();
  // From the empty batch, so that a schema which is kept does not keep the data.
  schema = exported<ArrowSchema>(std::make_shared<const Node>(*batch_));
}

}  // namespace octavo
