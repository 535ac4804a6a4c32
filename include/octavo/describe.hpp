/// Declares a stage from a struct, whose initialisers are its defaults:
///
///     struct Shout {
///       int marks = 1;
///
///       static auto describe() {
///         return Describe<Shout>("Shout", Group::transform, "Add exclamation marks.")
///             .reads<Document>("text")
///             .writes<Document>("loud")
///             .param("marks", &Shout::marks, "How many.", {.min = 1, .max = 9});
///       }
///       Document apply(const Call& call) const;
///     };
///
/// The struct has one of three functions. Throwing from it is expected: the runner turns that into
/// the output's `exception`.
///
///     T or Outputs apply(const Call&) const          a row at a time
///     Pages pages(const Call&) const                 a file into its pages
///     Outputs gather(std::span<const Call>) const    the rows of a `scope` together
///
/// It may also have `void prepare()`, which runs once, when the options are set, to check them
/// against each other and derive what it needs from them. It loads no model.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "octavo/error.hpp"
#include "octavo/spec.hpp"

namespace octavo {
namespace detail {

void assign(bool& member, const Value& value);
void assign(int& member, const Value& value);
void assign(double& member, const Value& value);
void assign(std::string& member, const Value& value);
void assign(std::vector<std::string>& member, const Value& value);
template <class T>
void assign(std::optional<T>& member, const Value& value) {
  member.reset();
  if (!value.is_null()) assign(member.emplace(), value);
}

template <class T>
Value value_of(const T& member) {
  return member;
}
template <class T>
Value value_of(const std::optional<T>& member) {
  return member ? Value(*member) : Value();
}

template <class T>
inline constexpr ParamType param_type = std::is_same_v<T, bool>          ? ParamType::boolean
                                        : std::is_same_v<T, int>         ? ParamType::integer
                                        : std::is_same_v<T, double>      ? ParamType::number
                                        : std::is_same_v<T, std::string> ? ParamType::string
                                                                         : ParamType::strings;
template <class T>
inline constexpr ParamType param_type<std::optional<T>> = param_type<T>;

/// The part of Describe that does not depend on the stage's type.
class Description {
 protected:
  using Setter = std::function<void(void* stage, const Value&)>;
  using Getter = std::function<Value(const void* stage)>;
  using Setters = std::vector<std::pair<std::string, Setter>>;

  Description(const char* name, Group group, const char* summary);
  void add_input(const char* column, std::initializer_list<Kind> kinds);
  void add_param(const char* name, ParamType type, bool nullable, const char* help,
                 const Rules& rules, const void* defaults, Setter set, Getter get);
  static void set_all(const Setters& setters, void* stage, const Row& options);
  Row get_all(const void* stage) const;

  StageSpec spec_;
  Setters setters_;
  std::vector<Getter> getters_;
};

}  // namespace detail

template <class S>
class Describe : detail::Description {
 public:
  Describe(const char* name, Group group, const char* summary)
      : Description(name, group, summary) {}

  Describe& alias(const char* name) { return spec_.aliases.emplace_back(name), *this; }
  /// Adds an input of any of the types `T`. Several inputs make the parameter `inputCols`.
  template <class... T>
  Describe& reads(const char* column) {
    return add_input(column, {kind_of<T>...}), *this;
  }
  /// Lets the last input repeat.
  Describe& and_more() { return spec_.more_inputs = true, *this; }
  /// `T` is void if the output has the type of the last input.
  template <class T>
  Describe& writes(const char* column, const char* typescript_column = nullptr) {
    spec_.output = kind_of<T>;
    spec_.output_column = column;
    if (typescript_column != nullptr) spec_.typescript_output_column = typescript_column;
    return *this;
  }
  Describe& scope(Scope scope) { return spec_.scope = scope, *this; }
  Describe& frame(Frame frame) { return spec_.frame = frame, *this; }
  /// The stage is called even if an input failed or is missing, and must pass that on itself.
  Describe& reads_failures() { return spec_.reads_failures = true, *this; }
  /// The defaults of `keepInputData`, where they are not false and true.
  Describe& keeps_input(bool python, bool typescript) {
    spec_.python_keeps_input = python;
    spec_.typescript_keeps_input = typescript;
    return *this;
  }

  /// `member` is a bool, int, double, string or vector of strings, or an optional one. It may be
  /// inherited, so that stages can share a group of parameters.
  template <class T, class Owner>
  Describe& param(const char* name, T Owner::* member, const char* help, const Rules& rules = {}) {
    add_param(
        name, detail::param_type<T>, requires(T t) { t.has_value(); }, help, rules, &defaults_,
        [member](void* s, const Value& value) {
          detail::assign(static_cast<S*>(s)->*member, value);
        },
        [member](const void* s) { return detail::value_of(static_cast<const S*>(s)->*member); });
    return *this;
  }
  /// Adds the parameters of `Base`, which lists them in `static void params(auto& describe)`.
  template <class Base>
  Describe& params_of() {
    return Base::params(*this), *this;
  }

  StageSpec spec() const {
    StageSpec spec = spec_;
    spec.paged = requires { &S::pages; };
    spec.bind = [setters = setters_](const Row& options) {
      auto stage = std::make_shared<S>();
      set_all(setters, stage.get(), options);
      if constexpr (requires { stage->prepare(); }) stage->prepare();
      return behaviour(stage);
    };
    return spec;
  }
  Row options(const S& stage) const { return get_all(&stage); }

 private:
  static Behaviour behaviour(const std::shared_ptr<const S>& stage) {
    if constexpr (requires { &S::pages; }) {
      return {.pages = [stage](const Call& call) { return stage->pages(call); }};
    } else if constexpr (requires { &S::gather; }) {
      return {.gather = [stage](std::span<const Call> calls) { return stage->gather(calls); }};
    } else {
      return {.apply = [stage](const Call& call) -> Outputs {
        if constexpr (std::is_same_v<decltype(stage->apply(call)), Outputs>) {
          return stage->apply(call);
        } else {
          return {{.value = stage->apply(call)}};
        }
      }};
    }
  }

  S defaults_{};
};

/// Registers `S` when the program starts: `const Registration<Shout> registration;`.
template <class S>
struct Registration {
  Registration() { register_stage(S::describe().spec()); }
};

}  // namespace octavo
