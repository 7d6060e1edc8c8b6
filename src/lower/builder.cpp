#include "lower/builder.h"

#include "support/fatal.h"

namespace osmia::lower {

Builder::Builder(ir::Function& function) : function_(function) { begin(add_block()); }

BlockId Builder::add_block() {
  is_targeted_.add(false);
  return function_.add_block();
}

void Builder::begin(BlockId block) {
  jump(block);
  current_ = block;
  order_.push_back(block);
}

void Builder::join(BlockId block) {
  if (is_targeted_[block]) begin(block);
}

void Builder::finish() {
  IdVector<BlockId, BlockId> renamed(function_.blocks.size());
  IdVector<BlockId, ir::Block> blocks;
  blocks.reserve(order_.size());
  for (const BlockId block : order_) renamed[block] = blocks.add(std::move(function_[block]));
  for (ir::Block& block : blocks) {
    for (ir::Edge& edge : block.successors) {
      edge.target = renamed[edge.target];
      invariant(bool{edge.target}, "a jump leads to a label that was never placed");
    }
  }
  function_.blocks = std::move(blocks);
}

Value Builder::append(ir::Instruction instruction) {
  if (!current_) begin(add_block());
  instruction.location = location_;
  return function_.append(current_, instruction);
}

Value Builder::extend(bool is_signed, ir::Type type, Value a, unsigned size) {
  return append({.op = is_signed ? Op::sign_extend : Op::zero_extend,
                 .type = type,
                 .size = static_cast<uint8_t>(size),
                 .a = a});
}

Value Builder::truth(Test test) {
  return append({.op = Op::compare,
                 .type = test.type,
                 .condition = test.condition,
                 .a = test.a,
                 .b = test.b});
}

Value Builder::cast_address_space(Value pointer, uint32_t from, uint32_t to) {
  if (from == to) return pointer;
  return append({.op = Op::cast_address_space,
                 .type = ir::Type::ptr,
                 .a = pointer,
                 .offset = static_cast<int32_t>(from),
                 .index = to});
}

Value Builder::unsupported(std::string_view message, ir::Type type) {
  function_.messages.push_back(message);
  const bool has_value = type != ir::Type::none;
  const Value value = append({.op = Op::unsupported,
                              .type = type,
                              .flags = {.is_volatile = !has_value},
                              .index = static_cast<uint32_t>(function_.messages.size() - 1)});
  return has_value ? value : function_.undefined();
}

void Builder::jump(BlockId target, std::vector<Value> arguments) {
  if (current_) terminate({.op = Op::jump}, {{target, std::move(arguments)}});
}

void Builder::branch(Test test, BlockId if_true, BlockId if_false) {
  if (!current_) return;
  terminate(
      {.op = Op::branch, .type = test.type, .condition = test.condition, .a = test.a, .b = test.b},
      {{if_true, {}}, {if_false, {}}});
}

Value Builder::terminate(const ir::Instruction& instruction, std::vector<ir::Edge> successors) {
  const Value value = append(instruction);
  for (const ir::Edge& edge : successors) is_targeted_[edge.target] = true;
  function_[current_].successors = std::move(successors);
  current_ = {};
  return value;
}

}  // namespace osmia::lower
