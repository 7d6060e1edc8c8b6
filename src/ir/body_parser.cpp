#include "ir/body_parser.h"

#include "support/fatal.h"
#include "support/text.h"

namespace osmia::ir {
namespace {

template <class Key>
using Table = boost::unordered_flat_map<std::string_view, Key>;

// Values and blocks may have any names, and may be used before they are defined.
class BodyParser {
 public:
  BodyParser(ParseContext& context, Function& function)
      : context_(context), reader_(context.reader), function_(function) {}

  void run();

 private:
  struct Mention {
    Value value;
    Location location;
    bool is_defined = false;
  };
  struct PendingEdge {
    BlockId source;
    std::size_t index;
    std::string_view target;
    Location location;
  };

  void parse_frame();
  ScopeId parse_scope();
  bool is_at_block() const;
  BlockId parse_block_header();
  void parse_instruction(BlockId block);
  void parse_operands(Instruction& instruction);
  void parse_address(Instruction& instruction);
  void parse_call(Value value, Instruction& instruction);
  void parse_assembly(Value value, Instruction& instruction);
  std::vector<AssemblyPiece> parse_pieces();
  void parse_attributes(Instruction& instruction);
  void parse_edge(BlockId block);
  void resolve_edges();
  RelocationId parse_relocation();
  bool is_at_operand() const;
  Value parse_operand(Type implied);
  Mention& parse_mention();
  Value parse_new_value();
  Value parse_definition(Op op, Value producer = {});

  ParseContext& context_;
  TextReader& reader_;
  Function& function_;
  Table<std::size_t> mention_indexes_;
  std::vector<Mention> mentions_;
  Table<BlockId> blocks_;
  Table<SlotId> slots_;
  Table<ScopeId> scopes_{{"0", ScopeId(0)}};
  std::vector<PendingEdge> edges_;
};

void BodyParser::run() {
  parse_frame();
  BlockId block;
  for (; !reader_.accept("}"); reader_.end_line(), reader_.find_line()) {
    if (is_at_block()) {
      block = parse_block_header();
    } else if (block) {
      parse_instruction(block);
    } else {
      reader_.fail("expected a block");
    }
  }
  for (const Mention& mention : mentions_) {
    if (!mention.is_defined) throw Fatal(mention.location, "no such value");
  }
  resolve_edges();
}

void BodyParser::parse_frame() {
  for (reader_.end_line(); reader_.find_line(); reader_.end_line()) {
    if (reader_.accept("scope")) {
      const std::string_view name = reader_.word();
      reader_.expect("in");
      const ScopeId scope = function_.scopes.add({parse_scope()});
      if (!scopes_.emplace(name, scope).second) reader_.fail("this scope is listed twice");
    } else if (reader_.accept("slot")) {
      Slot slot{.location = reader_.location()};
      reader_.expect("$");
      const std::string_view name = reader_.word();
      if (reader_.peek() == '"') slot.name = context_.names.intern(reader_.string());
      reader_.expect("size");
      slot.size = reader_.number(UINT32_MAX);
      if (reader_.accept("align")) slot.alignment = reader_.number(UINT32_MAX);
      if (reader_.accept("scope")) slot.scope = parse_scope();
      const SlotId id = function_.slots.add(slot);
      if (!slots_.emplace(name, id).second) reader_.fail("this slot is listed twice");
    } else {
      return;
    }
  }
}

ScopeId BodyParser::parse_scope() {
  const auto found = scopes_.find(reader_.peek_word());
  if (found == scopes_.end()) reader_.fail("no such scope");
  reader_.word();
  return found->second;
}

bool BodyParser::is_at_block() const {
  const std::string_view word = reader_.peek_word();
  if (word.empty() || op_names.find(word)) return false;
  TextReader ahead = reader_;
  ahead.word();
  return ahead.peek() == ':' || ahead.peek() == '(';
}

BlockId BodyParser::parse_block_header() {
  const BlockId block = function_.add_block();
  Unrolling& unrolling = function_[block].unrolling;
  unrolling.location = reader_.location();
  if (!blocks_.emplace(reader_.peek_word(), block).second)
    reader_.fail("this block is listed twice");
  reader_.word();
  if (reader_.accept("(")) {
    do {
      function_[block].parameters.push_back(parse_definition(Op::parameter));
    } while (reader_.accept(","));
    reader_.expect(")");
  }
  reader_.expect(":");
  reader_.accept(unrolling_names, unrolling.kind);
  if (unrolling.kind == Unrolling::Kind::by_count) unrolling.count = reader_.number(UINT32_MAX);
  return block;
}

void BodyParser::parse_instruction(BlockId block) {
  Instruction instruction{.location = reader_.location()};
  const bool is_named = reader_.peek() == '%';
  const Value value = is_named ? parse_new_value() : function_.values.add({});
  if (is_named) reader_.expect("=");
  const Op op = instruction.op = reader_.expect(op_names, "an instruction");
  if (op <= Op::result) throw Fatal(instruction.location, "this cannot be an instruction");
  if (reader_.accept(".")) instruction.type = reader_.expect(type_names, "a type");
  if (op == Op::call) {
    parse_call(value, instruction);
  } else if (is_assembly(op)) {
    parse_assembly(value, instruction);
  } else if (op != Op::jump) {
    parse_operands(instruction);
  }
  parse_attributes(instruction);
  if (op == Op::jump || (is_terminator(op) && reader_.accept("->"))) {
    do {
      parse_edge(block);
    } while (reader_.accept(","));
  }
  function_[value] = instruction;
  function_[block].instructions.push_back(value);
}

void BodyParser::parse_operands(Instruction& instruction) {
  const Op op = instruction.op;
  const Type implied = implied_type(instruction.type);
  if (has_condition(op)) instruction.condition = reader_.expect(condition_names, "a condition");
  if (op == Op::floating) {
    instruction.index = static_cast<uint32_t>(reader_.expect(floating_names, "an operation"));
  }
  if (op == Op::unsupported) {
    instruction.index = function_.messages.size();
    function_.messages.push_back(context_.text());
  }
  if (op == Op::count) instruction.index = reader_.number(UINT32_MAX);
  if (op == Op::relocated) instruction.index = parse_relocation().index();
  if (has_address(op) || op == Op::field_address) {
    parse_address(instruction);
  } else if (is_at_operand()) {
    instruction.a = parse_operand(implied);
  }
  if (reader_.accept(",")) instruction.b = parse_operand(implied);
  if (reader_.accept(",")) instruction.c = parse_operand(implied);
  if (op == Op::cast_address_space) {
    reader_.expect("from");
    instruction.offset = static_cast<int32_t>(reader_.number(0xffffff));
    reader_.expect("to");
    instruction.index = reader_.number(0xffffff);
  }
}

void BodyParser::parse_address(Instruction& instruction) {
  reader_.expect("[");
  instruction.a = parse_operand(Type::ptr);
  if (TextReader ahead = reader_; ahead.accept("+") && !ahead.is_at_number()) {
    reader_ = ahead;
    instruction.index = parse_relocation().index();
  }
  const int64_t offset = context_.displacement();
  if (!fits_signed(offset, 32)) reader_.fail("the offset is too large");
  instruction.offset = static_cast<int32_t>(offset);
  reader_.expect("]");
}

void BodyParser::parse_call(Value value, Instruction& instruction) {
  instruction.a = parse_operand(Type::ptr);
  Call call;
  reader_.expect("(");
  while (!reader_.accept(")")) {
    if (!call.arguments.empty()) reader_.expect(",");
    const Type type = reader_.expect(type_names, "a type");
    call.arguments.push_back({parse_operand(type), type});
  }
  if (reader_.accept("and")) call.second_result = parse_definition(Op::result, value);
  if (reader_.accept("scope")) call.scope = parse_scope();
  call.is_noinline = reader_.accept("noinline");
  call.is_always_inline = reader_.accept("always_inline");
  instruction.index = function_.calls.size();
  function_.calls.push_back(std::move(call));
}

void BodyParser::parse_assembly(Value value, Instruction& instruction) {
  AssemblyTemplate& source = *context_.arena.make<AssemblyTemplate>();
  source.pieces = context_.arena.copy(parse_pieces());
  Assembly assembly{&source};
  std::vector<AssemblyOperand> operands;
  reader_.expect("(");
  while (!reader_.accept(")")) {
    if (!operands.empty()) reader_.expect(",");
    AssemblyOperand operand{.location = reader_.location()};
    operand.kind = reader_.expect(operand_names, "a kind of operand");
    operand.is_early_clobber = reader_.accept("early_clobber");
    if (reader_.accept("fixed")) operand.fixed_register = static_cast<int8_t>(reader_.number(10));
    const Value input = reader_.accept("in") ? parse_operand(Type::i64) : Value();
    const Value output = reader_.accept("out") ? parse_definition(Op::result, value) : Value();
    if (output) function_[output].index = operands.size();
    if (!input && !output) reader_.fail("expected 'in' or 'out'");
    assembly.inputs.push_back(input);
    assembly.outputs.push_back(output);
    operands.push_back(operand);
  }
  source.operands = context_.arena.copy(operands);
  source.is_volatile = reader_.accept("has_effects");
  source.touches_memory = reader_.accept("touches_memory");
  if (reader_.accept("clobbers")) source.clobbered_registers = reader_.number(0x7ff);
  instruction.index = function_.assemblies.size();
  function_.assemblies.push_back(std::move(assembly));
}

std::vector<AssemblyPiece> BodyParser::parse_pieces() {
  using Kind = AssemblyPiece::Kind;
  const Location at = reader_.location();
  std::vector<AssemblyPiece> pieces;
  for (std::string_view text = context_.text(); !text.empty();) {
    const bool has_percent = text.find('%') != std::string_view::npos;
    AssemblyPiece& piece = pieces.emplace_back(AssemblyPiece{consume_until(text, '%')});
    if (!has_percent) break;
    if (consume_prefix(text, "%")) {
      piece.text = {piece.text.data(), piece.text.size() + 1};
    } else if (consume_prefix(text, "=")) {
      piece.kind = Kind::unique_number;
    } else {
      piece.kind = consume_prefix(text, "l") ? Kind::label : Kind::operand;
      const auto index =
          consume_prefix(text, "{") ? parse_decimal(consume_until(text, '}')) : std::nullopt;
      if (!index || *index > UINT16_MAX) throw Fatal(at, "expected %%, %=, %{N} or %l{N}");
      piece.index = *index;
    }
  }
  return pieces;
}

// An access is aligned to its size unless the text says otherwise.
void BodyParser::parse_attributes(Instruction& instruction) {
  if (reader_.accept("size")) instruction.size = reader_.number(8);
  if (has_address(instruction.op)) instruction.alignment = instruction.size;
  if (reader_.accept("align")) instruction.alignment = reader_.number(8);
  Flags before;
  do {
    before = instruction.flags;
    update_flags(instruction.flags, [&](std::string_view word, bool is_set) {
      return is_set || reader_.accept(word);
    });
  } while (before != instruction.flags);
}

void BodyParser::parse_edge(BlockId block) {
  const Location at = reader_.location();
  edges_.push_back({block, function_[block].successors.size(), reader_.word(), at});
  Edge& edge = function_[block].successors.emplace_back();
  if (!reader_.accept("(")) return;
  do {
    edge.arguments.push_back(parse_operand(Type::none));
  } while (reader_.accept(","));
  reader_.expect(")");
}

// A constant argument that is written without a type takes that of its parameter.
void BodyParser::resolve_edges() {
  for (const PendingEdge& pending : edges_) {
    const auto target = blocks_.find(pending.target);
    if (target == blocks_.end()) throw Fatal(pending.location, "no such block");
    Edge& edge = function_[pending.source].successors[pending.index];
    edge.target = target->second;
    const std::vector<Value>& parameters = function_[edge.target].parameters;
    if (parameters.size() != edge.arguments.size()) {
      throw Fatal(pending.location, "the arguments do not match the block's parameters");
    }
    for (std::size_t index = 0; index < parameters.size(); ++index) {
      const Instruction argument = function_[edge.arguments[index]];
      if (argument.op == Op::constant && argument.type == Type::none) {
        edge.arguments[index] =
            function_.constant(function_[parameters[index]].type, argument.bits());
      }
    }
  }
}

RelocationId BodyParser::parse_relocation() {
  const types::CoreKind kind = reader_.expect(relocation_names, "a kind of relocation");
  reader_.expect("(");
  const types::Type* root = context_.c_type();
  std::vector<uint32_t> access;
  do {
    access.push_back(reader_.number(UINT32_MAX));
  } while (reader_.accept(":"));
  reader_.expect("=");
  const uint64_t local_value = reader_.number();
  reader_.expect(")");
  return context_.relocations.intern({kind, root, access, local_value});
}

bool BodyParser::is_at_operand() const {
  const char next = reader_.peek();
  return next == '%' || next == '$' || next == '@' || reader_.is_at_number() ||
         reader_.peek_word() == "undefined";
}

Value BodyParser::parse_operand(Type implied) {
  if (reader_.peek() == '%') return parse_mention().value;
  if (reader_.accept("@")) return function_.address_of(context_.symbol());
  if (reader_.accept("undefined")) return function_.undefined();
  if (reader_.accept("$")) {
    const auto slot = slots_.find(reader_.peek_word());
    if (slot == slots_.end()) reader_.fail("no such slot");
    reader_.word();
    return function_.address_of(slot->second);
  }
  if (!reader_.is_at_number()) reader_.fail("expected an operand");
  const uint64_t bits = reader_.number();
  return function_.constant(reader_.accept(":") ? reader_.expect(type_names, "a type") : implied,
                            bits);
}

BodyParser::Mention& BodyParser::parse_mention() {
  const Location at = reader_.location();
  reader_.expect("%");
  const auto [entry, is_new] = mention_indexes_.emplace(reader_.word(), mentions_.size());
  if (is_new) mentions_.push_back({function_.values.add({}), at});
  return mentions_[entry->second];
}

Value BodyParser::parse_new_value() {
  const Location at = reader_.location();
  Mention& mention = parse_mention();
  if (std::exchange(mention.is_defined, true)) throw Fatal(at, "this value is defined twice");
  return mention.value;
}

Value BodyParser::parse_definition(Op op, Value producer) {
  const Value value = parse_new_value();
  reader_.expect(":");
  function_[value] = {.op = op, .type = reader_.expect(type_names, "a type"), .a = producer};
  return value;
}

}  // namespace

void parse_body(ParseContext& context, Function& function) { BodyParser(context, function).run(); }

}  // namespace osmia::ir
