#include "ir/parse.h"

#include <bit>

#include "ir/body_parser.h"
#include "ir/check.h"
#include "support/fatal.h"

namespace osmia::ir {
namespace {

using types::IntegerKind;

constexpr uint64_t max_size = UINT32_MAX;

const types::Type* make_stand_in(std::string_view text, ParseContext& context) {
  types::TypeTable& types = context.types;
  if (text == "void") return types.void_type();
  for (int kind = 0; kind <= static_cast<int>(IntegerKind::unsigned_int128); ++kind) {
    const types::IntegerType* integer = types.integer(static_cast<IntegerKind>(kind));
    if (integer->name() == text) return integer;
  }
  const bool is_union = text.starts_with("union ");
  if (is_union || text.starts_with("struct ")) {
    return types.make_record(context.names.intern(text.substr(text.find(' ') + 1)), is_union, {});
  }
  return types.make_typedef(context.names.intern(text), types.integer(IntegerKind::long_));
}

const types::Type* c_type_of(Type type, types::TypeTable& types) {
  if (type == Type::ptr) return types.pointer_to(types.void_type());
  return types.integer(type == Type::i32 ? IntegerKind::int_ : IntegerKind::long_);
}

class ModuleParser {
 public:
  explicit ModuleParser(ParseContext& context) : context_(context), reader_(context.reader) {}

  void run() {
    declare_symbols();
    while (reader_.find_line()) {
      const Location at = reader_.location();
      if (reader_.accept("asm")) {
        context_.module.assembly.push_back({context_.text(), at});
      } else if (reader_.accept("function")) {
        parse_function(parse_name());
      } else if (reader_.accept("variable")) {
        parse_variable(parse_name());
      } else {
        reader_.fail("expected 'function', 'variable' or 'asm'");
      }
      reader_.end_line();
    }
    for (const Symbol& symbol : context_.module.symbols) check_alias(symbol);
  }

 private:
  // A symbol may be used before the line that describes it.
  void declare_symbols() {
    for (TextReader ahead = reader_; ahead.find_line(); ahead.skip_line()) {
      if (!ahead.accept("function") && !ahead.accept("variable")) continue;
      ahead.expect("@");
      const Location at = ahead.location();
      const bool is_literal = ahead.is_at_number();
      const std::string name = ahead.name();
      const SymbolId id = context_.module.symbols.add(
          {.name = is_literal ? Name() : context_.names.intern(name), .location = at});
      if (!context_.symbols.emplace(name, id).second)
        throw Fatal(at, "this symbol is listed twice");
    }
  }

  Symbol& parse_name() {
    reader_.expect("@");
    return context_.module[context_.symbol()];
  }

  void parse_function(Symbol& symbol) {
    if (!symbol.name) throw Fatal(symbol.location, "a function needs a name");
    Signature& signature = symbol.function.signature;
    const bool has_signature = reader_.accept("(");
    if (has_signature) parse_signature(signature);
    symbol.alignment = 8;
    while (parse_property(symbol)) continue;
    if (reader_.accept("{")) {
      symbol.is_defined = true;
      symbol.function.body = std::make_unique<Function>();
      parse_body(context_, *symbol.function.body);
      if (const auto fault = find_fault(context_.module, *symbol.function.body)) {
        throw Fatal(symbol.location, *fault);
      }
    }
    if (!has_signature) derive_signature(symbol.function);
    if (!symbol.function.body) return;
    std::size_t count = 0;
    for (const Parameter& parameter : signature.parameters) count += parameter.register_count;
    if (count != (*symbol.function.body)[Function::entry].parameters.size()) {
      throw Fatal(symbol.location, "the entry block's parameters do not match the signature");
    }
  }

  void parse_signature(Signature& signature) {
    for (bool is_first = true; !reader_.accept(")"); is_first = false) {
      if (!is_first) reader_.expect(",");
      if (reader_.accept("...")) {
        signature.is_variadic = true;
        continue;
      }
      Parameter& parameter = signature.parameters.emplace_back();
      TextReader ahead = reader_;
      if (const std::string name = ahead.name(); ahead.accept(":")) {
        parameter.name = context_.names.intern(name);
        reader_ = ahead;
      }
      parameter.type = context_.c_type();
      if (reader_.accept("registers")) parameter.register_count = reader_.number(2);
      parameter.is_private_copy = reader_.accept("private_copy");
      while (reader_.accept("tag")) parameter.decl_tags.push_back(context_.text());
    }
    reader_.expect("->");
    signature.result = context_.c_type();
  }

  // Handwritten text may leave the signature out.
  void derive_signature(FunctionInfo& info) {
    types::TypeTable& types = context_.types;
    info.signature.result = info.body ? types.void_type() : c_type_of(Type::i64, types);
    if (!info.body) return;
    const Function& body = *info.body;
    for (const Value value : body[Function::entry].parameters) {
      const Name name = context_.names.intern(format("p{}", info.signature.parameters.size()));
      info.signature.parameters.push_back({name, c_type_of(body[value].type, types)});
    }
    for (const Instruction& instruction : body.values) {
      if (instruction.op == Op::return_ && instruction.a) {
        info.signature.result = c_type_of(instruction.type, types);
      }
    }
  }

  void parse_variable(Symbol& symbol) {
    VariableInfo& variable = symbol.variable;
    symbol.kind = Symbol::Kind::variable;
    if (reader_.peek() == '"') variable.type = context_.c_type();
    reader_.expect("size");
    variable.size = reader_.number(max_size);
    if (!variable.type) {
      variable.type =
          context_.types.array_of(context_.types.integer(IntegerKind::char_), variable.size);
    }
    if (reader_.accept("align")) symbol.alignment = reader_.number(max_size);
    if (!std::has_single_bit(symbol.alignment)) reader_.fail("the alignment is no power of two");
    symbol.is_defined = !reader_.accept("extern");
    if (reader_.accept("address_space")) variable.address_space = reader_.number(0xffffff);
    while (parse_property(symbol)) continue;
    if (reader_.accept("bytes")) {
      const std::string_view bytes = context_.text();
      if (bytes.size() > variable.size) reader_.fail("the bytes do not fit the variable");
      variable.contents = {reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()};
    }
    for (uint64_t end = 0; reader_.accept("at");) {
      StoredAddress address{.offset = reader_.number(max_size), .location = reader_.location()};
      if (address.offset < end || address.offset + 8 > variable.size) {
        reader_.fail("addresses must ascend, and lie within the variable");
      }
      end = address.offset + 8;
      reader_.expect("[");
      reader_.expect("@");
      address.target = context_.symbol();
      address.addend = context_.displacement();
      reader_.expect("]");
      variable.addresses.push_back(address);
    }
  }

  bool parse_property(Symbol& symbol) {
    bool is_flag = false;
    for_each_flag(symbol, [&](std::string_view word, bool& flag) {
      if (reader_.accept(word)) flag = is_flag = true;
    });
    if (reader_.accept("section")) {
      symbol.section = context_.text();
    } else if (reader_.accept("tag")) {
      symbol.decl_tags.push_back(context_.text());
    } else if (reader_.accept("error")) {
      symbol.function.error_if_called = context_.text();
    } else if (reader_.accept("warning")) {
      symbol.function.warning_if_called = context_.text();
    } else if (reader_.accept("call_problem")) {
      symbol.function.call_problem = context_.text();
    } else if (reader_.accept("alias")) {
      reader_.expect("@");
      symbol.alias_of = context_.symbol();
      symbol.is_defined = true;
    } else {
      return is_flag || reader_.accept(linkage_names, symbol.linkage) ||
             reader_.accept(visibility_names, symbol.visibility) ||
             reader_.accept(inlining_names, symbol.function.inlining) ||
             reader_.accept(library_names, symbol.function.library);
    }
    return true;
  }

  void check_alias(const Symbol& symbol) const {
    if (!symbol.alias_of) return;
    const Symbol& target = context_.module[symbol.alias_of];
    if (target.alias_of || !target.is_defined || symbol.function.body) {
      throw Fatal(symbol.location, "an alias must stand for a definition");
    }
  }

  ParseContext& context_;
  TextReader& reader_;
};

}  // namespace

SymbolId ParseContext::symbol() {
  const Location at = reader.location();
  const auto found = symbols.find(reader.name());
  if (found == symbols.end()) throw Fatal(at, "no such symbol");
  return found->second;
}

const types::Type* ParseContext::c_type() {
  const std::string text = reader.string();
  const std::size_t end = text.find_last_not_of("* ") + 1;
  if (end == 0 || text.size() - end > 64) reader.fail("expected a C type");
  const std::string base = text.substr(0, end);
  const types::Type*& known = stand_ins[base];
  if (!known) known = make_stand_in(base, *this);
  const types::Type* type = known;
  for (const char suffix : text.substr(end)) {
    if (suffix == '*') type = types.pointer_to(type);
  }
  return type;
}

int64_t ParseContext::displacement() {
  const bool is_present = reader.accept("+") || reader.peek() == '-';
  return is_present ? static_cast<int64_t>(reader.number()) : 0;
}

Module parse(std::string_view text, Location start, Arena& arena, NameTable& names,
             types::TypeTable& types) {
  Module module;
  ParseContext context{TextReader(text, start), module, arena, names, types};
  ModuleParser(context).run();
  return module;
}

}  // namespace osmia::ir
