#include "codegen/select/selector.h"
#include "support/bits.h"
#include "support/format.h"
#include "target/helpers.h"

namespace osmia::codegen {
namespace {

using ir::Op;
using isa::AtomicOp;

AtomicOp encode(Op op, bool fetches) {
  switch (op) {
    case Op::atomic_add: return fetches ? AtomicOp::fetch_add : AtomicOp::add;
    case Op::atomic_and: return fetches ? AtomicOp::fetch_and : AtomicOp::bit_and;
    case Op::atomic_or: return fetches ? AtomicOp::fetch_or : AtomicOp::bit_or;
    case Op::atomic_xor: return fetches ? AtomicOp::fetch_xor : AtomicOp::bit_xor;
    case Op::atomic_exchange: return AtomicOp::xchg;
    default: return AtomicOp::cmpxchg;
  }
}

std::string needs_cpu(std::string_view what, target::Cpu cpu) {
  return format("{} needs -mcpu=v{} or later", what, static_cast<int>(cpu));
}

}  // namespace

Selector::Address Selector::address_of(const ir::Instruction& access) {
  if (access.relocation()) return relocated_address(access);
  Temp base = temp_of(access.a);
  const Constant constant = code_.temps[base];
  int64_t offset = int64_t{access.offset} + values_[access.a].pending_offset;
  if (constant.kind == Constant::Kind::frame_address && fits_signed(constant.number + offset, 16)) {
    return {.offset = static_cast<int16_t>(constant.number + offset)};
  }
  if (constant.kind == Constant::Kind::symbol_address &&
      fits_signed(constant.number + offset, 16)) {
    offset += constant.number;
    base = shared_base(ir::SymbolId(constant.index), offset);
  }
  if (!fits_signed(offset, 16)) return {add_offset(base, offset)};
  return {base, static_cast<int16_t>(offset)};
}

Selector::Address Selector::relocated_address(const ir::Instruction& access) {
  const uint64_t offset = program_.module.relocations[access.relocation()].local_value;
  const Temp base = temp_of(access.a);
  if (offset > INT16_MAX) return {add_field_offset(base, access.relocation(), new_temp())};
  return {base, static_cast<int16_t>(offset), access.relocation()};
}

// Variables of one section are reached from one address, which can then stay in a register.
Temp Selector::shared_base(ir::SymbolId symbol, int64_t& offset) {
  const SymbolUse& use = program_.symbols[symbol];
  if (use.base) {
    const ir::SymbolId anchor = anchors_.try_emplace(use.base, symbol).first->second;
    const int64_t distance = use.distance_from_base - program_.symbols[anchor].distance_from_base;
    if (fits_signed(offset + distance, 16)) {
      offset += distance;
      symbol = anchor;
    }
  }
  return constants_.symbol_address(symbol, 0);
}

bool Selector::returns_map_memory(const ir::Instruction& instruction) const {
  const std::optional<int64_t> number =
      instruction.op == Op::call ? number_of(instruction.a) : std::nullopt;
  return number && target::helper(*number).returns_map_memory;
}

Operation& Selector::add_access(const isa::Instruction& code, const Address& address,
                                std::initializer_list<Operand> operands, Form form) {
  Operation& operation = add(code, operands, form);
  if (address.relocation) {
    operation.instruction.refers = Refers::relocation;
    operation.instruction.index = address.relocation.index();
  }
  operation.specialization = specializations_.of_access(current_);
  return operation;
}

void Selector::select_load(const ir::Instruction& load) {
  const Address address = address_of(load);
  const isa::Size size = isa::size_of(load.size);
  isa::Instruction code = isa::load(size, some_register, isa::frame_pointer, address.offset);
  const ir::Value extension = only_user(Op::sign_extend);
  if (load.flags.is_ordered) {
    if (!target_.has_acquire_release()) report(needs_cpu("an acquiring load", target::Cpu::v4));
    code = isa::load_acquire(size, some_register, isa::frame_pointer, address.offset);
  } else if (target_.has_sign_extension() && extension && function_[extension].size == load.size &&
             load.size < 8 && function_[extension].type != ir::Type::i32 && !load.relocation() &&
             function_[load.a].op != Op::cast_address_space) {
    code = isa::load_signed(size, some_register, isa::frame_pointer, address.offset);
    values_[current_].temp = temp_of(extension);
  }
  add_access(code, address, {{.out = result()}, {address.base}});
}

void Selector::select_store(const ir::Instruction& store) {
  const Address address = address_of(store);
  const isa::Size size = isa::size_of(store.size);
  const isa::Width width = store.size == 8 ? isa::Width::w64 : isa::Width::w32;
  const std::optional<int32_t> immediate = immediate_of(store.b, width);
  if (store.flags.is_ordered) {
    if (!target_.has_acquire_release()) report(needs_cpu("a releasing store", target::Cpu::v4));
    add_access(isa::store_release(size, isa::frame_pointer, address.offset, some_register), address,
               {{address.base}, {temp_of(store.b)}});
  } else if (immediate && store.flags.allows_immediate) {
    const auto value = static_cast<int32_t>(*immediate & low_bits(8 * store.size));
    add_access(isa::store(size, isa::frame_pointer, address.offset, value), address,
               {{address.base}});
  } else {
    add_access(isa::store(size, isa::frame_pointer, address.offset, some_register), address,
               {{address.base}, {temp_of(store.b)}});
  }
}

void Selector::select_atomic(const ir::Instruction& atomic) {
  const bool is_add = atomic.op == Op::atomic_add;
  const bool fetches = is_used(current_) || atomic.op >= Op::atomic_exchange ||
                       (!atomic.flags.is_relaxed && (target_.has_fetching_atomics() || !is_add));
  if (atomic.size < 4) {
    report("atomic operations work on 32 or 64 bits only");
  } else if (!target_.has_fetching_atomics() && is_add && fetches) {
    report(needs_cpu("using the result of an atomic addition", target::Cpu::v3));
  } else if (!target_.has_fetching_atomics() && !is_add && atomic.size == 4) {
    report(needs_cpu("this 32-bit atomic operation", target::Cpu::v3));
  }

  // The loader cannot resize an atomic access, and libbpf refuses to relocate one.
  const Address address =
      atomic.relocation()
          ? Address{add_field_offset(temp_of(atomic.a), atomic.relocation(), new_temp())}
          : address_of(atomic);
  const isa::Instruction code = isa::atomic(encode(atomic.op, fetches), isa::size_of(atomic.size),
                                            isa::frame_pointer, address.offset, some_register);
  if (atomic.op == Op::atomic_compare_exchange) {
    add_access(code, address,
               {{address.base}, {temp_of(atomic.b)}, {temp_of(atomic.c), result(), Reg::r0}},
               Form::constrained);
  } else {
    add_access(code, address, {{address.base}, {temp_of(atomic.b), fetches ? result() : Temp()}});
  }
}

void Selector::select_packet_load(const ir::Instruction& load) {
  const isa::Size size = isa::size_of(load.size);
  const Operand context{.in = temp_of(load.a), .fixed = Reg::r6};
  const Operand loaded{.out = result(), .fixed = Reg::r0};
  if (const std::optional<int32_t> offset = immediate_of(load.b, isa::Width::w32)) {
    add(isa::load_packet(size, *offset), {context, loaded}, Form::constrained);
  } else {
    add(isa::load_packet(size, Reg::r2),
        {context, loaded, {.in = temp_of(load.b), .fixed = Reg::r2}}, Form::constrained);
  }
  code_.operations.back().clobbers = call_clobbered;
}

}  // namespace osmia::codegen
