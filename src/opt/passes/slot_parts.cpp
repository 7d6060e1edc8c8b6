#include "opt/passes/slot_parts.h"

#include <algorithm>
#include <bit>

#include "facts/provenance.h"

namespace osmia::opt {
namespace {

using ir::Op;
using ir::Type;
using ir::Value;

constexpr uint64_t max_transfer_size = 1024;
// Data that is copied in and out again would all be in registers at once.
constexpr uint32_t max_pieces_in_transit = 8;

}  // namespace

SlotParts::SlotParts(const Context& context, ir::Function& function, const ir::ControlFlow& flow)
    : context_(context),
      function_(function),
      places_(function.values.size()),
      usages_(function.slots.size()) {
  for (const Value value : function.values.ids()) {
    if (function[value].op == Op::slot_address) places_[value].slot = function[value].slot();
  }
  for (const ir::BlockId block : flow.order()) scan(block);
  for (Usage& usage : usages_) {
    usage.is_kept |= usage.is_copied_out && usage.longest_copy_in > max_pieces_in_transit;
  }
  merge_accesses();
  if (!zero_stores_.empty()) split_zero_stores();
  if (!transfers_.empty()) split_transfers();

  for (Usage& usage : usages_) {
    if (usage.is_kept) continue;
    usage.first = PartId(parts_.size());
    for (const Part& part : usage.accesses) parts_.add(part);
  }
}

PartId SlotParts::part_of(const ir::Instruction& access) const {
  if ((access.op != Op::load && access.op != Op::store) || !is_promoted(access.a)) return {};
  const Usage& usage = usages_[places_[access.a].slot];
  return PartId(usage.first.index() + (next_part(access.a, access.offset) - usage.accesses.data()));
}

void SlotParts::keep(Value pointer) {
  if (const ir::SlotId slot = places_[pointer].slot) usages_[slot].is_kept = true;
}

bool SlotParts::is_inside(Value pointer, int64_t offset, uint64_t size) const {
  const int64_t begin = places_[pointer].offset + offset;
  const uint64_t limit = std::min<uint64_t>(function_.slots[places_[pointer].slot].size, INT32_MAX);
  return begin >= 0 && size <= limit && begin + size <= limit;
}

void SlotParts::add_access(Value pointer, int64_t offset, uint32_t size, bool holds_pointer) {
  const Place place = places_[pointer];
  const auto begin = static_cast<uint32_t>(place.offset + offset);
  std::vector<Part>& accesses = usages_[place.slot].accesses;
  if (accesses.empty() || accesses.back().begin != begin || accesses.back().size() != size) {
    accesses.push_back({place.slot, begin, begin + size});
  }
  accesses.back().holds_pointer |= holds_pointer;
}

void SlotParts::scan(ir::BlockId block) {
  for (const Value value : function_[block].instructions) {
    const ir::Instruction& instruction = function_[value];
    if (instruction.op == Op::load || instruction.op == Op::store) {
      if (instruction.b) keep(instruction.b);
      if (!is_promoted(instruction.a)) continue;
      if (instruction.flags.is_volatile || instruction.relocation() ||
          !is_inside(instruction.a, instruction.offset, instruction.size)) {
        keep(instruction.a);
      } else if (instruction.b && instruction.size > 1 && instruction.type != Type::ptr &&
                 function_[instruction.b].op == Op::constant &&
                 function_[instruction.b].bits() == 0) {
        zero_stores_.push_back({block, value});
      } else {
        add_access(instruction.a, instruction.offset, instruction.size,
                   instruction.type == Type::ptr);
      }
    } else if (instruction.op == Op::copy || instruction.op == Op::fill) {
      scan_transfer(block, value);
    } else if (const auto [base, offset] = facts::displacement_of(function_, value);
               base != value && places_[base].slot &&
               fits_signed(places_[base].offset + offset, 31)) {
      places_[value] = {places_[base].slot, static_cast<int32_t>(places_[base].offset + offset)};
    } else {
      for_each_operand(function_, instruction, [&](Value operand) { keep(operand); });
    }
  }
  for (const ir::Edge& edge : function_[block].successors) {
    for (const Value argument : edge.arguments) keep(argument);
  }
}

void SlotParts::scan_transfer(ir::BlockId block, Value value) {
  const ir::Instruction& transfer = function_[value];
  const bool is_copy = transfer.op == Op::copy;
  const ir::Instruction& length = function_[transfer.c];
  const bool is_simple = length.op == Op::constant && length.bits() <= max_transfer_size &&
                         !transfer.flags.is_volatile &&
                         (is_copy || function_[transfer.b].op == Op::constant);
  keep(transfer.c);
  for (const Value pointer : {transfer.a, transfer.b}) {
    if (is_promoted(pointer) && !(is_simple && is_inside(pointer, 0, length.bits()))) keep(pointer);
  }
  if (!is_promoted(transfer.a) && !is_promoted(transfer.b)) return;
  transfers_.push_back({block, value});
  if (places_[transfer.b].slot) usages_[places_[transfer.b].slot].is_copied_out = true;

  const ir::Instruction& source = function_[transfer.b];
  const bool is_constant =
      source.op == Op::symbol_address && context_.summaries[source.symbol()].is_constant;
  if (is_copy && places_[transfer.a].slot && !is_constant) {
    uint32_t& longest = usages_[places_[transfer.a].slot].longest_copy_in;
    longest = std::max<uint32_t>(longest, length.bits() / transfer.alignment);
  }
}

// Accesses that overlap share one part.
void SlotParts::merge_accesses() {
  for (Usage& usage : usages_) {
    std::vector<Part>& accesses = usage.accesses;
    if (usage.is_kept || accesses.size() < 2) continue;
    std::sort(accesses.begin(), accesses.end(),
              [](const Part& a, const Part& b) { return a.begin < b.begin; });
    auto last = accesses.begin();
    for (const Part& access : accesses) {
      if (access.begin >= last->end) *++last = access;
      last->end = std::max(last->end, access.end);
      last->holds_pointer |= access.holds_pointer;
      usage.is_kept |= last->size() > 8;
    }
    accesses.erase(last + 1, accesses.end());
  }
}

// The first part that ends after this offset from the pointer, or null.
const Part* SlotParts::next_part(Value pointer, uint64_t offset) const {
  const std::vector<Part>& accesses = usages_[places_[pointer].slot].accesses;
  const uint32_t position = places_[pointer].offset + offset;
  const auto found = std::partition_point(accesses.begin(), accesses.end(),
                                          [&](const Part& part) { return part.end <= position; });
  return found == accesses.end() ? nullptr : &*found;
}

// A store that clears several members would make one part of them.
void SlotParts::split_zero_stores() {
  std::vector<Value> pieces;
  for (std::size_t index = 0; index < zero_stores_.size();) {
    const ir::BlockId block = zero_stores_[index].block;
    for (const Value value : std::exchange(function_[block].instructions, {})) {
      const bool is_next = index < zero_stores_.size() && zero_stores_[index].value == value;
      index += is_next;
      ir::Instruction piece = function_[value];
      if (!is_next || !is_promoted(piece.a)) {
        function_[block].instructions.push_back(value);
        continue;
      }
      for (uint32_t left = piece.size; left > 0; left -= piece.size, piece.offset += piece.size) {
        const uint32_t begin = offset_of(piece);
        const Part* part = next_part(piece.a, piece.offset);
        const uint32_t end = !part ? UINT32_MAX : part->begin <= begin ? part->end : part->begin;
        piece.size = std::bit_floor(std::min(left, end - begin));
        piece.alignment = std::min(piece.alignment, piece.size);
        pieces.push_back(function_.append(block, piece));
      }
    }
  }
  for (const Value piece : pieces) {
    add_access(function_[piece].a, function_[piece].offset, function_[piece].size, false);
  }
  merge_accesses();
}

// Cuts a transfer at the boundaries of the parts on both sides. Offsets are from its start.
std::vector<Part> SlotParts::pieces_of(const ir::Instruction& transfer) const {
  const auto length = static_cast<uint32_t>(function_[transfer.c].bits());
  const bool is_all_promoted =
      is_promoted(transfer.a) && (transfer.op == Op::fill || is_promoted(transfer.b));
  std::vector<Part> pieces;
  for (uint32_t offset = 0; offset < length; offset = pieces.back().end) {
    uint32_t size = std::min(length - offset, 8U);
    bool is_gap = true;
    bool holds_pointer = false;
    for (const Value pointer : {transfer.a, transfer.b}) {
      const Part* part = is_promoted(pointer) ? next_part(pointer, offset) : nullptr;
      if (!part) continue;
      const uint32_t position = places_[pointer].offset + offset;
      const bool is_within = part->begin <= position;
      size = std::min(size, (is_within ? part->end : part->begin) - position);
      is_gap &= !is_within;
      holds_pointer |= is_within && part->holds_pointer;
    }
    if (is_gap) {
      size = std::min<uint32_t>(size, is_all_promoted
                                          ? alignment_at(8, places_[transfer.a].offset + offset)
                                          : alignment_at(transfer.alignment, offset));
    }
    pieces.push_back({{}, offset, offset + std::bit_floor(size), holds_pointer && size == 8});
  }
  return pieces;
}

// Gives `to` the parts that `from` has, so that a chain of copies moves the same pieces.
void SlotParts::share_boundaries(Value from, Value to, uint64_t length) {
  const std::vector<Part> parts = usages_[places_[from].slot].accesses;
  for (const Part& part : parts) {
    const int64_t offset = int64_t{part.begin} - places_[from].offset;
    if (offset >= 0 && offset + part.size() <= static_cast<int64_t>(length)) {
      add_access(to, offset, part.size(), part.holds_pointer);
    }
  }
}

void SlotParts::split_transfers() {
  for (unsigned round = 0; round < 3; ++round) {
    for (const Transfer& entry : transfers_) {
      const ir::Instruction& transfer = function_[entry.value];
      if (!is_promoted(transfer.a) || !is_promoted(transfer.b)) continue;
      share_boundaries(transfer.a, transfer.b, function_[transfer.c].bits());
      share_boundaries(transfer.b, transfer.a, function_[transfer.c].bits());
    }
    merge_accesses();
  }

  // Copies to and from memory go first: their alignment limits their pieces.
  std::vector<std::vector<Part>> pieces(transfers_.size());
  for (const bool takes_memory : {true, false}) {
    std::vector<std::size_t> chosen;
    for (std::size_t index = 0; index < transfers_.size(); ++index) {
      const ir::Instruction& transfer = function_[transfers_[index].value];
      const bool has_memory =
          transfer.op == Op::copy && is_promoted(transfer.a) != is_promoted(transfer.b);
      if (!pieces[index].empty() || (takes_memory && !has_memory)) continue;
      if (!is_promoted(transfer.a) && !is_promoted(transfer.b)) continue;
      pieces[index] = pieces_of(transfer);
      chosen.push_back(index);
    }
    for (const std::size_t index : chosen) {
      const ir::Instruction& transfer = function_[transfers_[index].value];
      for (const Part& piece : pieces[index]) {
        for (const Value pointer : {transfer.a, transfer.b}) {
          if (is_promoted(pointer))
            add_access(pointer, piece.begin, piece.size(), piece.holds_pointer);
        }
      }
    }
    merge_accesses();
  }

  for (std::size_t index = 0; index < transfers_.size();) {
    const ir::BlockId block = transfers_[index].block;
    for (const Value value : std::exchange(function_[block].instructions, {})) {
      const bool is_next = index < transfers_.size() && transfers_[index].value == value;
      const ir::Instruction transfer = function_[value];
      if (is_next && (is_promoted(transfer.a) || is_promoted(transfer.b))) {
        split(transfer, pieces[index], block);
      } else {
        function_[block].instructions.push_back(value);
      }
      index += is_next;
    }
  }
}

void SlotParts::split(const ir::Instruction& transfer, const std::vector<Part>& pieces,
                      ir::BlockId block) {
  std::vector<ir::Instruction> stores;
  for (const Part& piece : pieces) {
    ir::Instruction access{
        .op = Op::load,
        .type = piece.holds_pointer ? Type::ptr
                : piece.size() == 8 ? Type::i64
                                    : Type::i32,
        .size = static_cast<uint8_t>(piece.size()),
        .alignment = static_cast<uint8_t>(alignment_at(transfer.alignment, piece.begin)),
        .flags = {.in_bounds = true},
        .a = transfer.b,
        .offset = static_cast<int32_t>(piece.begin),
        .location = transfer.location};
    const Value value =
        transfer.op == Op::copy
            ? function_.append(block, access)
            : function_.constant(access.type, (function_[transfer.b].bits() & 0xff) *
                                                  (low_bits(8 * piece.size()) / 0xff));
    access.op = Op::store;
    access.a = transfer.a;
    access.b = value;
    stores.push_back(access);
  }
  // After all of the loads, since the two ranges may overlap.
  for (const ir::Instruction& store : stores) function_.append(block, store);
}

}  // namespace osmia::opt
